package dev.tokenband.internal.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PairedEvidenceTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 512, 1);
  private static final Cell TTFT = new Cell(Metric.TTFT_MS, 512, 1);
  private static final Question GATE = Question.noSlower(0.05);

  private static PairedEvidence evidence(Question question, double... logRatios) {
    PairedEvidence evidence = new PairedEvidence(Map.of(DECODE, question));
    Arrays.stream(logRatios).forEach(value -> evidence.add(DECODE, value));
    return evidence;
  }

  private static PairedEvidence.Standing after(Question question, double... logRatios) {
    return evidence(question, logRatios).standings().get(0);
  }

  private static double[] times(int count, double logRatio) {
    return DoubleStream.generate(() -> logRatio).limit(count).toArray();
  }

  @Test
  void threeStartsDecideNothingHoweverClear() {
    PairedEvidence.Standing standing = after(GATE, times(3, 0.7));

    assertThat(standing.finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(standing.estimate()).isNull();
    assertThat(standing.moreStarts()).isEqualTo(1);
    assertThat(after(GATE, times(4, 0.7)).finding()).isEqualTo(Finding.SLOWER);
  }

  @Test
  void aCertainSlowdownBelowHalfOfDetectPasses() {
    assertThat(after(GATE, times(30, 0.025)).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(GATE, times(4, 0.026)).finding()).isEqualTo(Finding.SLOWER);
  }

  @Test
  void aPassWaitsUntilOccasionalSlowStartsWouldHaveShown() {
    assertThat(after(GATE, times(13, 0)).finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(after(GATE, times(14, 0)).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(GATE, times(4, -0.2)).finding()).isEqualTo(Finding.FASTER);
    assertThat(after(Question.noSlower(0.2), times(4, 0)).finding()).isEqualTo(Finding.LEVEL);
  }

  @Test
  void settlingForFewerStartsIsMarkedAndPassesNoDoubtfulCell() {
    PairedEvidence level = evidence(GATE, times(5, 0));
    PairedEvidence doubtful = evidence(GATE, 0, 0.2, -0.1, 0.1, 0);
    level.settleForStartsSeen();
    doubtful.settleForStartsSeen();

    assertThat(level.standings().get(0).finding()).isEqualTo(Finding.LEVEL);
    assertThat(level.standings().get(0).cutShort()).isTrue();
    assertThat(doubtful.standings().get(0).finding()).isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void aGainMustBeProvedToReachWhatWasAsked() {
    Question fifth = Question.fasterBy(0.2);

    assertThat(after(fifth, times(4, -Math.log(1.5))).finding()).isEqualTo(Finding.FASTER);
    assertThat(after(fifth, times(4, -Math.log(1.19))).finding()).isEqualTo(Finding.SLOWER);
    assertThat(after(fifth, -0.1, -0.3, -0.15, -0.25).finding()).isEqualTo(Finding.UNDECIDED);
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

    assertThat(after(GATE, probablyFaster).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(Question.whichIsFaster(0.05), probablyFaster).finding())
        .isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void aClearedCellRestsAndASlowOneEndsTheTest() {
    Cell deep = new Cell(Metric.DECODE, 4096, 1);
    PairedEvidence evidence = new PairedEvidence(Map.of(DECODE, GATE, TTFT, GATE, deep, GATE));
    for (int start = 0; start < 20; start++) {
      evidence.add(DECODE, 0.0001 * start);
      evidence.add(TTFT, start % 2 - 0.5);
    }
    assertThat(evidence.open()).containsExactlyInAnyOrder(TTFT, deep);

    IntStream.range(0, 4).forEach(start -> evidence.add(deep, 0.3));
    assertThat(evidence.open()).isEmpty();
  }

  @Test
  void theIntervalIsFiniteFromFourStartsOnHoweverManyShareTheErrorRate() {
    RunningMean starts = RunningMean.EMPTY.plus(0.01).plus(0.02).plus(0).plus(0.01);
    Estimate estimate = new SequentialRule(Metric.DECODE, GATE, 500).estimate(starts);

    assertThat(estimate.low()).isFinite().isNegative();
    assertThat(estimate.high()).isFinite().isPositive();
  }

  @Test
  void theForecastIsAboutWhereTheSameNoiseDecides() {
    double[] noise = IntStream.range(0, 500).mapToDouble(i -> i % 2 == 0 ? 0.1 : -0.1).toArray();
    int forecast = 20 + after(GATE, Arrays.copyOf(noise, 20)).moreStarts();
    int needed = 20;
    while (after(GATE, Arrays.copyOf(noise, needed)).finding() == Finding.UNDECIDED) {
      needed += 2;
    }

    assertThat(forecast).isCloseTo(needed, withinPercentage(15));
  }
}
