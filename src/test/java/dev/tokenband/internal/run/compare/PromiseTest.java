package dev.tokenband.internal.run.compare;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.Slow;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded simulations of whole tests, through the real scheduler and rule, within the default
 * budget.
 */
@Slow
class PromiseTest {
  private static final int TRIALS = 2000;
  private static final Question GATE = Question.noSlower(0.05);
  private static final DrawnServers.Fault UNCHANGED = uniform(0);

  private final SplittableRandom seeds = new SplittableRandom(2027);
  private Question question = GATE;
  private int figures = 1;
  private int trials = TRIALS;
  private int budgetSeconds;
  private boolean interrupted;

  private static DrawnServers.Fault uniform(double slowdown) {
    return random -> () -> 1 / (1 - slowdown);
  }

  /** All of that slowdown lies in one request of ten. */
  private static DrawnServers.Fault stalls(double slowdown) {
    return random -> () -> random.nextInt(10) == 0 ? 1 + 10 * slowdown / (1 - slowdown) : 1;
  }

  static Stream<Arguments> machines() {
    return Stream.of(DrawnServers.Size.values())
        .flatMap(
            size ->
                Stream.of(Noise.values())
                    .filter(noise -> meets(size, noise))
                    .map(noise -> Arguments.of(size, noise)));
  }

  private static boolean meets(DrawnServers.Size size, Noise noise) {
    return switch (size) {
      case SMALL ->
          noise == Noise.HEAVY_TAILS
              || noise == Noise.START_BIAS
              || noise == Noise.TWO_SPEEDS
              || noise == Noise.DRIFT
              || noise.isRecorded();
      case SMALL_ON_ONE_PORT -> noise == Noise.DRIFT || noise == Noise.WEAR;
      case LARGE -> !noise.isRecorded();
      case LARGE_THAT_FITS_TWICE -> noise == Noise.SCATTERED || noise == Noise.HEAVY_TAILS;
    };
  }

  @ParameterizedTest
  @MethodSource("machines")
  void oneFigureKeepsThePromise(DrawnServers.Size size, Noise noise) {
    // Small servers take up to ten times as many starts, and so as long to simulate.
    trials = size.loadSeconds < 1 ? TRIALS / 2 : TRIALS;

    assertPromise(size, noise);
  }

  private void assertPromise(DrawnServers.Size size, Noise noise) {
    Tally unchanged = simulate(size, noise, UNCHANGED);
    Tally steady = simulate(size, noise, uniform(question.size()));
    Tally stalling = simulate(size, noise, stalls(question.size()));
    System.out.printf(
        "%s, %s: unchanged %s; slower %s; stalling %s%n", size, noise, unchanged, steady, stalling);

    assertThat(unchanged.share(Outcome.REGRESSION)).as("false alarms").isLessThanOrEqualTo(0.01);
    assertThat(steady.share(Outcome.PASS))
        .as("passes of a steady slowdown")
        .isLessThanOrEqualTo(0.05);
    assertThat(stalling.share(Outcome.PASS)).as("passes of stalls").isLessThanOrEqualTo(0.05);
  }

  @ParameterizedTest
  @CsvSource({"SMALL, RECORDED_ONE_THREAD", "LARGE, STEADY", "LARGE, SCATTERED", "LARGE, DRIFT"})
  void twentyFiguresKeepItTogether(DrawnServers.Size size, Noise noise) {
    figures = 20;
    trials = 1000;

    assertPromise(size, noise);
  }

  @ParameterizedTest
  @CsvSource({
    "SMALL, RECORDED_ALL_CORES, 0.03",
    "LARGE, STEADY, 0.02",
    "SMALL, RECORDED_NEIGHBOUR, 0.3",
    "LARGE, SCATTERED, 0.3"
  })
  void soDoOtherLimits(DrawnServers.Size size, Noise noise, double detect) {
    question = Question.noSlower(detect);
    trials = size.loadSeconds < 1 ? TRIALS / 2 : TRIALS;

    assertPromise(size, noise);
  }

  /**
   * Each test is killed again and again, runs out of a short budget, and goes on at another speed
   * of the machine.
   */
  @ParameterizedTest
  @CsvSource({
    "SMALL, HEAVY_TAILS, 5",
    "LARGE, STEADY, 100",
    "LARGE, SCATTERED, 100",
    "LARGE, STEADY, 0"
  })
  void soDoResumedTests(DrawnServers.Size size, Noise noise, int budget) {
    interrupted = true;
    trials = size.loadSeconds < 1 ? TRIALS / 4 : TRIALS / 2;
    budgetSeconds = budget;

    assertPromise(size, noise);
  }

  /** A promise that is kept by never deciding would be of no use. */
  @ParameterizedTest
  @CsvSource({
    "SMALL, RECORDED_ONE_THREAD",
    "SMALL, RECORDED_NEIGHBOUR",
    "SMALL, RECORDED_ALL_CORES",
    "SMALL, HEAVY_TAILS",
    "SMALL, START_BIAS",
    "LARGE, STEADY",
    "LARGE, WEAR"
  })
  void usualNoiseGetsItsVerdict(DrawnServers.Size size, Noise noise) {
    trials = 500;

    assertThat(simulate(size, noise, UNCHANGED).share(Outcome.PASS)).isGreaterThanOrEqualTo(0.99);
    assertThat(simulate(size, noise, uniform(0.05)).share(Outcome.REGRESSION))
        .isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void aLargeSteadyServerPassesInSixLoadsAndFailsInEight() {
    assertThat(simulate(DrawnServers.Size.LARGE, Noise.STEADY, UNCHANGED).medianLoads())
        .isEqualTo(6);
    assertThat(simulate(DrawnServers.Size.LARGE, Noise.STEADY, uniform(0.1)).medianLoads())
        .isEqualTo(8);
    assertThat(simulate(DrawnServers.Size.LARGE, Noise.START_BIAS, uniform(0.05)).medianLoads())
        .isGreaterThanOrEqualTo(8);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"HEAVY_TAILS", "START_BIAS", "RECORDED_.*"},
      mode = EnumSource.Mode.MATCH_ANY)
  void whereLoadsAreCheapAServerThatIsSlowInSomeStartsSeldomPasses(Noise noise) {
    DrawnServers.Fault oneStartInFour =
        random -> uniform(random.nextInt(4) == 0 ? 0.2 : 0).apply(random);
    DrawnServers.Fault halfTheStartsErratic =
        random -> random.nextBoolean() ? () -> 1 : () -> 1 + 0.25 * random.nextExponential();
    trials = 1000;

    for (DrawnServers.Fault fault : List.of(oneStartInFour, halfTheStartsErratic)) {
      assertThat(simulate(DrawnServers.Size.SMALL, noise, fault).share(Outcome.PASS))
          .isLessThanOrEqualTo(0.05);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SMALL, RECORDED_ONE_THREAD",
    "SMALL, HEAVY_TAILS",
    "LARGE, STEADY",
    "LARGE, SCATTERED"
  })
  void aGainIsNeitherClaimedNorDeniedWrongly(DrawnServers.Size size, Noise noise) {
    question = Question.fasterBy(0.2);
    trials = size.loadSeconds < 1 ? TRIALS / 4 : TRIALS;
    Tally atTheEdge = simulate(size, noise, uniform(-0.2));

    assertThat(atTheEdge.share(Outcome.PASS)).isLessThanOrEqualTo(0.01);
    assertThat(atTheEdge.share(Outcome.REGRESSION)).isLessThanOrEqualTo(0.01);
    assertThat(simulate(size, noise, uniform(-0.3)).share(Outcome.PASS))
        .isGreaterThanOrEqualTo(0.95);
    assertThat(simulate(size, noise, uniform(-0.1)).share(Outcome.REGRESSION))
        .isGreaterThanOrEqualTo(0.95);
  }

  @ParameterizedTest
  @CsvSource({"SMALL, START_BIAS", "LARGE, STEADY"})
  void aChallengerWinsWhenItIsFasterAndHardlyEverOtherwise(DrawnServers.Size size, Noise noise) {
    question = Question.whichIsFaster(0.05);

    assertThat(simulate(size, noise, UNCHANGED).share(Finding.LEVEL)).isGreaterThanOrEqualTo(0.99);
    assertThat(simulate(size, noise, uniform(-0.053)).share(Finding.FASTER))
        .isGreaterThanOrEqualTo(0.95);
  }

  /** {@code finding} is that of the figure with the fault. */
  private record Ended(Outcome outcome, Finding finding, int loads) {}

  private record Tally(List<Ended> tests) {
    double share(Enum<?> ending) {
      return (double)
              tests.stream()
                  .filter(test -> test.outcome == ending || test.finding == ending)
                  .count()
          / tests.size();
    }

    double medianLoads() {
      return Samples.median(tests.stream().map(test -> (double) test.loads).toList());
    }

    @Override
    public String toString() {
      return "%.1f%% red, %.1f%% green, %.0f loads"
          .formatted(100 * share(Outcome.REGRESSION), 100 * share(Outcome.PASS), medianLoads());
    }
  }

  private Tally simulate(DrawnServers.Size size, Noise noise, DrawnServers.Fault fault) {
    List<Experiment> experiments =
        IntStream.rangeClosed(1, figures)
            .mapToObj(
                context ->
                    new Experiment(
                        Experiment.Purpose.DECODE,
                        new FreshPrompts(context, 128),
                        new OneAtATime(),
                        List.of(Metric.DECODE),
                        3))
            .toList();
    ComparisonSetup setup =
        new ComparisonSetup(
            null,
            null,
            "the reference",
            experiments,
            ComparisonSetup.perCell(experiments, Map.of(Metric.DECODE, question)),
            budgetSeconds,
            0,
            Set.of(),
            false,
            false,
            Path.of("unused"));
    List<SplittableRandom> randoms = Stream.generate(seeds::split).limit(trials).toList();
    return new Tally(
        randoms.parallelStream()
            .map(
                random ->
                    oneTest(setup, new DrawnServers(setup, size, noise, fault, random), random))
            .toList());
  }

  private Ended oneTest(ComparisonSetup setup, DrawnServers servers, SplittableRandom random) {
    List<MeasuredStart> kept = List.of();
    for (int run = 1; ; run++) {
      StartRecord record = new StartRecord(kept);
      Scheduler scheduler =
          new Scheduler(
              setup,
              servers,
              record,
              new TimeBudget(setup, () -> servers.seconds, 0),
              Progress.SILENT);
      boolean goesOn = interrupted && run < 30;
      servers.killedAtLoad = goesOn ? servers.loads + 1 + random.nextInt(12) : -1;
      try {
        if (scheduler.run(scorecard -> false) == Scheduler.Ending.DECIDED || !goesOn) {
          List<ComparedCell> cells = scheduler.scorecard().cells();
          Set<Outcome> outcomes = cells.stream().map(ComparedCell::outcome).collect(toSet());
          Outcome worst =
              Stream.of(Outcome.REGRESSION, Outcome.VOID, Outcome.PASS)
                  .filter(outcomes::contains)
                  .findFirst()
                  .orElseThrow();
          return new Ended(worst, cells.get(figures - 1).standing().finding(), servers.loads);
        }
      } catch (DrawnServers.Killed killed) {
        // It goes on below, as after a budget that ran out.
      }
      kept = record.all().toList();
      servers.weather = Math.exp(0.02 * random.nextGaussian());
    }
  }
}
