package dev.tokenband.internal.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellEvidenceTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 512, 1);
  private static final Question GATE = Question.noSlower(0.05);
  private static final Regime CHEAP = new Regime(false, true, true, 0);
  private static final Regime DEAR = new Regime(true, false, true, 0);

  /** A start of twelve samples, whose costs are those given and then 1, each times the luck. */
  private static StartFigures start(double luck, double... firstCosts) {
    List<Double> rates =
        IntStream.range(0, 12)
            .mapToObj(i -> 100 / luck / (i < firstCosts.length ? firstCosts[i] : 1))
            .toList();
    return new StartFigures(rates, null, rates.size(), 0);
  }

  private static CellEvidence after(Regime regime, Question question, double... logRatios) {
    CellEvidence evidence = new CellEvidence(DECODE, question, 1, regime);
    Arrays.stream(logRatios).forEach(ratio -> evidence.add(start(Math.exp(ratio)), start(1)));
    return evidence;
  }

  private static double[] times(int count, double logRatio) {
    return DoubleStream.generate(() -> logRatio).limit(count).toArray();
  }

  @Test
  void threeStartsFailNothingHoweverClear() {
    for (Regime regime : List.of(CHEAP, DEAR)) {
      CellEvidence evidence = after(regime, GATE, times(3, 0.7));

      assertThat(evidence.finding()).isEqualTo(Finding.UNDECIDED);
      assertThat(evidence.forecast()).isEqualTo(new Forecast(1, Finding.SLOWER));
      assertThat(after(regime, GATE, times(4, 0.7)).finding()).isEqualTo(Finding.SLOWER);
    }
  }

  /**
   * Three rounds have a request that takes twenty times as long: twice the candidate's, and once
   * the reference's.
   */
  private static Standing amidWildSamples(Regime regime, double slowdown) {
    CellEvidence evidence = new CellEvidence(DECODE, GATE, 1, regime);
    for (int round = 0; round < 9 && evidence.finding() == Finding.UNDECIDED; round++) {
      double luck = (1 + slowdown) * (round % 2 == 0 ? 1.004 : 0.996);
      evidence.add(start(luck, round == 0 || round == 2 ? 20 : 1), start(1, round == 1 ? 20 : 1));
    }
    return evidence.standing();
  }

  @Test
  void wildSamplesCannotHideThatMostPairsAreSlower() {
    Standing slower = amidWildSamples(CHEAP, 0.1);

    assertThat(slower.finding()).isEqualTo(Finding.SLOWER);
    assertThat(slower.estimate().low()).isStrictlyBetween(0.0, 0.1);
  }

  @Test
  void wildSamplesAloneFailNothing() {
    assertThat(amidWildSamples(CHEAP, 0.02).finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(amidWildSamples(DEAR, 0.1).finding())
        .as("samples of starts apart are no pairs")
        .isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void aCertainSlowdownBelowHalfOfDetectPasses() {
    assertThat(after(CHEAP, GATE, times(30, 0.025)).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(CHEAP, GATE, times(4, 0.026)).finding()).isEqualTo(Finding.SLOWER);
  }

  @Test
  void whereLoadsAreCheapAPassWaitsUntilOccasionalSlowStartsWouldHaveShown() {
    assertThat(after(CHEAP, GATE, times(13, 0)).finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(after(CHEAP, GATE, times(14, 0)).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(CHEAP, GATE, times(4, -0.2)).finding()).isEqualTo(Finding.FASTER);
    assertThat(after(CHEAP, Question.noSlower(0.2), times(4, 0)).finding())
        .isEqualTo(Finding.LEVEL);
  }

  @Test
  void whereTheyAreDearThreeSteadyStartsPassAndSayHowLittleTheyRuleOut() {
    Standing steady = after(DEAR, GATE, 0.004, -0.006, 0.001).standing();

    assertThat(steady.finding()).isEqualTo(Finding.LEVEL);
    assertThat(steady.slowStarts()).isCloseTo(0.632, within(0.001));
    assertThat(after(DEAR, GATE, 0.04, -0.05, 0.01).finding()).isEqualTo(Finding.UNDECIDED);
  }

  @ParameterizedTest
  @CsvSource({"true, 5", "true, 9", "false, 25"})
  void startsAsksForMore(boolean dear, int starts) {
    Regime regime = new Regime(dear, false, true, starts);

    assertThat(after(regime, GATE, times(starts - 1, 0)).finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(after(regime, GATE, times(starts, 0)).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(regime, GATE, times(4, 0.2)).finding()).isEqualTo(Finding.SLOWER);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4, 5, 20, 77})
  void theRisksOfAllPlannedLooksAddUpToTheErrorRate(int starts) {
    for (PlannedLooks looks :
        List.of(PlannedLooks.forPassing(0.05, starts), PlannedLooks.forFailing(0.05))) {
      assertThat(IntStream.range(0, 100_000).mapToDouble(looks::riskAt).sum())
          .isBetween(0.0499, 0.05);
    }
  }

  @Test
  void aPassNeedsThirtyFourRequestsAndMoreForEachStall() {
    CellEvidence evidence = after(DEAR, GATE, 0);
    assertThat(evidence.missingRequests()).isEqualTo(22);

    evidence.add(start(1, 1.3), start(1, 1.3));
    evidence.add(start(1), start(1));

    assertThat(evidence.missingRequests()).isEqualTo(43);
    assertThat(evidence.finding()).isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void samplesThatOnlyTheCandidateTookKeepItFromPassingButCannotFailIt() {
    CellEvidence evidence = new CellEvidence(DECODE, GATE, 1, DEAR);
    for (int round = 0; round < 4; round++) {
      evidence.add(
          start(1, 1, 1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1),
          new StartFigures(List.of(100.0, 100.0), null, 2, 0));
    }

    assertThat(evidence.finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(evidence.needsMatchedSamples()).isTrue();
  }

  @Test
  void aRareLongStallReadsAtItsTrueCost() {
    CellEvidence evidence = new CellEvidence(new Cell(Metric.LATENCY_MS, 512, 1), GATE, 1, CHEAP);
    for (int round = 0; round < 100; round++) {
      evidence.add(
          new StartFigures(List.of(round == 50 ? 1100.0 : 100), null, 1, 0),
          new StartFigures(List.of(100.0), null, 1, 0));
    }

    assertThat(evidence.standing().estimate().slowdown()).isCloseTo(0.1, within(1e-9));
  }

  @Test
  void shorterAnswersCannotMakeUpForASlowdown() {
    CellEvidence evidence = new CellEvidence(new Cell(Metric.LATENCY_MS, 512, 1), GATE, 1, DEAR);
    for (int round = 0; round < 3; round++) {
      evidence.add(
          new StartFigures(List.of(102.0), null, 200, 96),
          new StartFigures(List.of(100.0), null, 200, 100));
    }

    assertThat(evidence.finding()).isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void aGainMustBeProvedToReachWhatWasAsked() {
    Question fifth = Question.fasterBy(0.2);

    assertThat(after(CHEAP, fifth, times(5, -Math.log(1.5))).finding()).isEqualTo(Finding.FASTER);
    assertThat(after(CHEAP, fifth, times(4, -Math.log(1.19))).finding()).isEqualTo(Finding.SLOWER);
    assertThat(after(CHEAP, fifth, -0.1, -0.3, -0.15, -0.25).finding())
        .isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void twiceTheTimeHalvesARateAndDoublesATime() {
    assertThat(Estimate.slowdown(Metric.DECODE, Math.log(2))).isCloseTo(0.5, within(1e-12));
    assertThat(Estimate.slowdown(Metric.TTFT_MS, Math.log(2))).isCloseTo(1, within(1e-12));
  }

  @Test
  void aStallCountsInFullInTheMeanOfRates() {
    assertThat(PairedCosts.mean(Metric.DECODE, List.of(100.0, 100.0, 100.0, 100.0, 50.0)))
        .isCloseTo(100 / 1.2, within(1e-9));
  }

  @Test
  void aRateThatCollapsesToZeroIsAFiniteLoss() {
    assertThat(PairedCosts.logRatio(Metric.DECODE, 0, 10)).isFinite().isGreaterThan(5);
  }

  @Test
  void aGateStopsOnceASlowdownIsRuledOutButAContestWantsTheWinner() {
    double[] probablyFaster = {-0.10, -0.04, -0.16, -0.08, -0.12};

    assertThat(after(CHEAP, GATE, probablyFaster).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(CHEAP, Question.whichIsFaster(0.05), probablyFaster).finding())
        .isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void theIntervalIsFiniteFromFourStartsOnHoweverManyShareTheErrorRate() {
    for (Regime regime : List.of(CHEAP, DEAR)) {
      Estimate estimate =
          new SequentialRule(Metric.DECODE, GATE, 500, regime)
              .estimate(new Contrast(4, 0.01, 1e-4, 1e-4), 0);

      assertThat(estimate.low()).isFinite().isNegative();
      assertThat(estimate.high()).isFinite().isPositive();
    }
  }

  @Test
  void theForecastIsAboutWhereTheSameNoiseDecides() {
    double[] noise =
        IntStream.range(0, 500).mapToDouble(i -> Math.log(i % 2 == 0 ? 1.1 : 0.9)).toArray();
    int forecast = 20 + after(CHEAP, GATE, Arrays.copyOf(noise, 20)).forecast().moreStarts();

    int needed = 20;
    while (after(CHEAP, GATE, Arrays.copyOf(noise, needed)).finding() == Finding.UNDECIDED) {
      needed += 2;
    }

    assertThat(forecast).isCloseTo(needed, withinPercentage(15));
  }

  @Test
  void aTestEndsWithItsFirstFailureOrItsLastPass() {
    Forecast slowPass = new Forecast(5000, Finding.LEVEL);

    assertThat(Forecast.moreStarts(List.of(slowPass, new Forecast(1, Finding.SLOWER))))
        .isEqualTo(1);
    assertThat(Forecast.moreStarts(List.of(slowPass, new Forecast(1, Finding.LEVEL))))
        .isEqualTo(5000);
  }

  @Test
  void theSequenceHoldsAtEveryLookWhereAPlainIntervalDoesNot() {
    int looks = 100;
    int trials = 10_000;
    SplittableRandom random = new SplittableRandom(2026);
    ConfidenceSequence sequence = new ConfidenceSequence(0.01);
    double[] plainT =
        IntStream.rangeClosed(1, looks)
            .mapToDouble(df -> TDistribution.of(df).inverseSurvivalProbability(0.005))
            .toArray();
    int missed = 0;
    int plainMissed = 0;
    for (int trial = 0; trial < trials; trial++) {
      double sum = 0;
      double squares = 0;
      boolean miss = false;
      boolean plainMiss = false;
      for (int count = 1; count <= looks; count++) {
        double value = random.nextGaussian();
        sum += value;
        squares += value * value;
        double t = Math.abs(sum) / Math.sqrt((count * squares - sum * sum) / (count - 1));
        miss |= count >= 4 && t > sequence.critical(count, count - 1);
        plainMiss |= count >= 4 && t > plainT[count - 2];
      }
      missed += miss ? 1 : 0;
      plainMissed += plainMiss ? 1 : 0;
    }

    assertThat(missed).isLessThanOrEqualTo(trials / 100);
    assertThat(plainMissed).isGreaterThan(5 * trials / 100);
  }
}
