package dev.tokenband.internal.run.cause;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.run.compare.Noise;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.Slow;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded simulations of whole searches among 400 builds. */
class StepSearchTest {
  private static final int BUILDS = 400;
  private static final int TRIALS = 1000;
  private static final double TENTH = -Math.log(0.9);

  private final SplittableRandom random = new SplittableRandom(2027);

  /**
   * A start's error: a recorded round of pairs, or a start's luck and that of its three requests.
   */
  private IntToDoubleFunction errors(Noise noise) {
    return load ->
        noise.isRecorded()
            ? IntStream.range(0, 3).mapToDouble(noise.recordedRound(random)).average().orElseThrow()
            : Math.log(
                noise.luck(random, load)
                    * IntStream.range(0, 3)
                        .mapToDouble(request -> noise.sample(random, request))
                        .average()
                        .orElseThrow());
  }

  private static DrawnBuilds stepping(
      double size, List<Integer> culprits, IntToDoubleFunction errors) {
    return new DrawnBuilds(
        BUILDS, build -> size * culprits.stream().filter(first -> build >= first).count(), errors);
  }

  private static List<Integer> named(StepSearch.Found found) {
    return found.steps().stream().map(StepSearch.Step::after).toList();
  }

  private record Score(double exact, double wrong, double medianLoads) {}

  private Score score(Noise noise, double size, int steps) {
    int exact = 0;
    int wrong = 0;
    List<Double> loads = new ArrayList<>();
    for (int trial = 0; trial < TRIALS; trial++) {
      List<Integer> culprits =
          random.ints(1, BUILDS).distinct().limit(steps).sorted().boxed().toList();
      DrawnBuilds builds = stepping(size, culprits, errors(noise));
      List<Integer> named = named(builds.search());
      exact += named.equals(culprits) ? 1 : 0;
      wrong += culprits.containsAll(named) ? 0 : 1;
      loads.add((double) builds.started.size());
    }
    Score score =
        new Score((double) exact / TRIALS, (double) wrong / TRIALS, Samples.median(loads));
    System.out.println(noise + ", " + Numbers.count(steps, "step") + ": " + score);
    return score;
  }

  @Slow
  @ParameterizedTest
  @EnumSource(
      names = {"TWO_SPEEDS", "STALLS", "RECORDED_STACKED_THREADS"},
      mode = EnumSource.Mode.EXCLUDE)
  void stepsOfATenthArePlacedExactly(Noise noise) {
    Score one = score(noise, TENTH, 1);
    Score two = score(noise, TENTH, 2);
    assertThat(one.exact).isGreaterThanOrEqualTo(0.95);
    assertThat(two.exact).isGreaterThanOrEqualTo(0.9);
    assertThat(List.of(one.wrong, two.wrong)).allMatch(wrong -> wrong <= 0.01);
  }

  @Slow
  @ParameterizedTest
  @EnumSource(names = {"TWO_SPEEDS", "STALLS", "RECORDED_STACKED_THREADS"})
  void noiseAsLargeAsTheStepMayHideItButSeldomBlamesAnother(Noise noise) {
    assertThat(score(noise, TENTH, 1).wrong).isLessThanOrEqualTo(0.01);
  }

  @Test
  void aLargeStepOnASteadyMachineTakesAtMost25LoadsWithItsEnds() {
    for (int culprit = 1; culprit < BUILDS; culprit++) {
      DrawnBuilds builds = stepping(-Math.log(0.75), List.of(culprit), errors(Noise.STEADY));
      assertThat(named(builds.search())).containsExactly(culprit);
      assertThat(builds.started).hasSizeLessThanOrEqualTo(25);
    }
  }

  @Test
  void aMachineThatChangesItsSpeedMidwayBlamesNoBuildForThat() {
    for (int change = 9; change < 24; change++) {
      int from = change;
      IntToDoubleFunction errors = errors(Noise.STEADY);
      DrawnBuilds builds =
          stepping(
              TENTH,
              List.of(random.nextInt(1, BUILDS)),
              load -> errors.applyAsDouble(load) + (load >= from ? 0.3 : 0));
      assertThat(builds.search().steps()).allMatch(step -> builds.trueGap(step) > 0);
    }
  }

  @Test
  void brokenBuildsAreSkippedAndThoseAroundTheStepStayInDoubt() {
    DrawnBuilds builds = stepping(TENTH, List.of(203), errors(Noise.STEADY));
    builds.broken = build -> (build >= 198 && build <= 205) || (build >= 90 && build <= 120);
    assertThat(builds.search().steps())
        .singleElement()
        .extracting(StepSearch.Step::before, StepSearch.Step::after)
        .containsExactly(197, 206);
  }

  @Test
  void aSourceThatIsDownNamesNoCulprit() {
    DrawnBuilds builds = stepping(TENTH, List.of(203), errors(Noise.STEADY));
    builds.broken = build -> build > 0 && build < BUILDS - 1;
    StepSearch.Found found = builds.search();
    assertThat(found.steps()).isEmpty();
    assertThat(found.open()).isEqualTo(new StepSearch.Span(0, BUILDS - 1));
    assertThat(builds.started).hasSizeLessThan(40);
  }

  @Test
  void aLossThatCreepsInHasNoCulprit() {
    assertThat(
            new DrawnBuilds(BUILDS, build -> 0.3 * build / BUILDS, errors(Noise.STEADY))
                .search()
                .steps())
        .isEmpty();
  }

  @Test
  void aLossThatWasMendedDoesNotHideTheOneThatStayed() {
    IntToDoubleFunction cost =
        build -> (build >= 150 && build < 250 ? 0.5 : 0) + (build >= 300 ? TENTH : 0);
    assertThat(named(new DrawnBuilds(BUILDS, cost, errors(Noise.STEADY)).search())).contains(300);
  }
}
