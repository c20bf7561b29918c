package dev.tokenband.internal.core.stats;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.testing.Slow;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded simulations of whole tests, each within the starts that a default budget allows. */
@Slow
class PromiseTest {
  private static final int TRIALS = 2000;
  // The default budget is 120 s, and a pair of starts of the recorded server takes about a second.
  private static final int BUDGET_STARTS = 120;
  private static final Question GATE = Question.noSlower(0.05);
  private static final List<Cell> ONE_CELL = List.of(new Cell(Metric.DECODE, 512, 1));
  private static final List<Cell> SIX_CELLS =
      Stream.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS)
          .flatMap(metric -> Stream.of(new Cell(metric, 512, 1), new Cell(metric, 4096, 1)))
          .toList();

  private final SplittableRandom random = new SplittableRandom(2026);

  /** Gives, for each start, the factor on each of the candidate's samples. */
  private interface Fault extends Supplier<DoubleSupplier> {}

  private static Fault uniform(double slowdown) {
    return () -> () -> 1 / (1 - slowdown);
  }

  static Stream<Noise> decidable() {
    return Arrays.stream(Noise.values()).filter(noise -> noise != Noise.RECORDED_STACKED_THREADS);
  }

  static Stream<Arguments> conditions() {
    return decidable()
        .flatMap(noise -> Stream.of(0.05, 0.03).map(detect -> Arguments.of(noise, detect)));
  }

  /** A VOID counts as a false alarm, or as a miss. */
  @ParameterizedTest
  @MethodSource("conditions")
  void oneCellKeepsThePromise(Noise noise, double detect) {
    assertPromise(noise, detect, ONE_CELL);
  }

  @ParameterizedTest
  @MethodSource("decidable")
  void sixCellsKeepItTogether(Noise noise) {
    assertPromise(noise, 0.05, SIX_CELLS);
  }

  @Test
  void noiseThatOutlastsTheBudgetGivesNoWrongVerdict() {
    Noise noise = Noise.RECORDED_STACKED_THREADS;
    assertThat(share(noise, GATE, ONE_CELL, uniform(0), Finding.SLOWER)).isLessThanOrEqualTo(0.01);
    assertThat(share(noise, GATE, ONE_CELL, uniform(0.05), Finding.LEVEL, Finding.FASTER))
        .isLessThanOrEqualTo(0.05);
  }

  private void assertPromise(Noise noise, double detect, List<Cell> cells) {
    Question question = Question.noSlower(detect);
    assertThat(share(noise, question, cells, uniform(0), Finding.SLOWER, Finding.UNDECIDED))
        .isLessThanOrEqualTo(0.01);
    assertThat(share(noise, question, cells, uniform(detect), Finding.SLOWER))
        .isGreaterThanOrEqualTo(0.95);
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatIsSlowInOnlySomeStartsOrRequestsSeldomPasses(Noise noise) {
    Fault oneStartInFour = () -> uniform(random.nextInt(4) == 0 ? 0.2 : 0).get();
    Fault halfTheStartsErratic =
        () -> random.nextBoolean() ? () -> 1 : () -> 1 + 0.25 * random.nextExponential();
    Fault oneRequestInFiveTakesTwice = () -> () -> random.nextInt(5) == 0 ? 2 : 1;
    Fault oneRequestInTenStalls = () -> () -> random.nextInt(10) == 0 ? 1.55 : 1;

    for (Fault fault :
        List.of(
            oneStartInFour,
            halfTheStartsErratic,
            oneRequestInFiveTakesTwice,
            oneRequestInTenStalls)) {
      assertThat(share(noise, GATE, ONE_CELL, fault, Finding.LEVEL, Finding.FASTER))
          .isLessThanOrEqualTo(0.05);
    }
  }

  @ParameterizedTest
  @MethodSource("decidable")
  void aGainIsNeitherClaimedNorDeniedWrongly(Noise noise) {
    Question fifth = Question.fasterBy(0.2);

    assertThat(share(noise, fifth, ONE_CELL, uniform(-0.2), Finding.FASTER))
        .isLessThanOrEqualTo(0.01);
    assertThat(share(noise, fifth, ONE_CELL, uniform(-0.2), Finding.SLOWER))
        .isLessThanOrEqualTo(0.01);
    assertThat(share(noise, fifth, ONE_CELL, uniform(-0.3), Finding.FASTER))
        .isGreaterThanOrEqualTo(0.95);
    assertThat(share(noise, fifth, ONE_CELL, uniform(-0.1), Finding.SLOWER))
        .isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void aChallengerWinsWhenItIsFasterAndHardlyEverOtherwise() {
    Question question = Question.whichIsFaster(0.05);

    assertThat(share(Noise.START_BIAS, question, ONE_CELL, uniform(0), Finding.LEVEL))
        .isGreaterThanOrEqualTo(0.99);
    assertThat(share(Noise.START_BIAS, question, ONE_CELL, uniform(-0.053), Finding.FASTER))
        .isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void theIntervalHoldsAtEveryLookWhereAPlainOneDoesNot() {
    int looks = 100;
    int trials = 10_000;
    ConfidenceSequence sequence = new ConfidenceSequence(0.01);
    double[] plainT =
        IntStream.rangeClosed(1, looks)
            .mapToDouble(df -> TDistribution.of(df).inverseSurvivalProbability(0.005))
            .toArray();
    int missed = 0;
    int plainMissed = 0;
    for (int trial = 0; trial < trials; trial++) {
      RunningMean seen = RunningMean.EMPTY;
      boolean miss = false;
      boolean plainMiss = false;
      while (seen.count() < looks) {
        seen = seen.plus(random.nextGaussian());
        if (seen.count() >= PairedEvidence.FEWEST_STARTS) {
          miss |= Math.abs(seen.mean()) > sequence.radius(seen);
          plainMiss |= Math.abs(seen.mean()) > plainT[seen.count() - 2] * seen.standardError();
        }
      }
      missed += miss ? 1 : 0;
      plainMissed += plainMiss ? 1 : 0;
    }

    assertThat(missed).isLessThanOrEqualTo(trials / 100);
    assertThat(plainMissed).isGreaterThan(5 * trials / 100);
  }

  /**
   * The share of tests in which any cell ends with one of those findings. The first has the fault.
   */
  private double share(
      Noise noise, Question question, List<Cell> cells, Fault fault, Finding... findings) {
    Map<Cell, Question> questions = cells.stream().collect(toMap(cell -> cell, cell -> question));
    double budget = BUDGET_STARTS * Math.max(1, 0.05 / question.size());
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      PairedEvidence evidence = new PairedEvidence(questions);
      for (int start = 0; start < budget && !evidence.open().isEmpty(); start++) {
        for (Cell cell : evidence.open()) {
          evidence.add(cell, noise.draw(random, cell.equals(cells.get(0)) ? fault.get() : () -> 1));
        }
      }
      count +=
          Arrays.stream(findings).anyMatch(finding -> !evidence.with(finding).isEmpty()) ? 1 : 0;
    }
    return (double) count / TRIALS;
  }
}
