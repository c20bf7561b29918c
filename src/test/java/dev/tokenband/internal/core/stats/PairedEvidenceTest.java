package dev.tokenband.internal.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PairedEvidenceTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 512, 1);
  private static final Cell TTFT = new Cell(Metric.TTFT_MS, 512, 1);
  private static final Question GATE = Question.noSlower(0.05);

  private static PairedEvidence.Standing after(Question question, double... logRatios) {
    PairedEvidence evidence = new PairedEvidence(question, List.of(DECODE));
    Arrays.stream(logRatios).forEach(value -> evidence.add(DECODE, value, 0));
    return evidence.standings().get(0);
  }

  @Test
  void threeStartsDecideNothingHoweverClear() {
    PairedEvidence.Standing standing = after(GATE, 0.7, 0.7, 0.7);

    assertThat(standing.finding()).isEqualTo(Finding.UNDECIDED);
    assertThat(standing.estimate()).isNull();
    assertThat(standing.moreStarts()).isEqualTo(1);
    assertThat(after(GATE, 0.7, 0.7, 0.7, 0.7).finding()).isEqualTo(Finding.SLOWER);
  }

  @Test
  void aCertainSlowdownBelowHalfOfDetectPasses() {
    assertThat(after(GATE, 0.025, 0.025, 0.025, 0.025).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(GATE, 0.026, 0.026, 0.026, 0.026).finding()).isEqualTo(Finding.SLOWER);
  }

  @Test
  void twiceTheTimeHalvesARateAndDoublesATime() {
    assertThat(Estimate.slowdown(Metric.DECODE, Math.log(2))).isCloseTo(0.5, within(1e-12));
    assertThat(Estimate.slowdown(Metric.TTFT_MS, Math.log(2))).isCloseTo(1, within(1e-12));
  }

  @Test
  void aGateStopsOnceASlowdownIsRuledOutButAContestWantsTheWinner() {
    double[] probablyFaster = {-0.10, -0.06, -0.14, -0.08};

    assertThat(after(GATE, probablyFaster).finding()).isEqualTo(Finding.LEVEL);
    assertThat(after(Question.whichIsFaster(0.05), probablyFaster).finding())
        .isEqualTo(Finding.UNDECIDED);
  }

  @Test
  void aClearedCellRestsAndASlowOneEndsTheTest() {
    Cell deep = new Cell(Metric.DECODE, 4096, 1);
    PairedEvidence evidence = new PairedEvidence(GATE, List.of(DECODE, TTFT, deep));
    for (int start = 0; start < 4; start++) {
      evidence.add(DECODE, 0.001 * start, 0);
      evidence.add(TTFT, start % 2 - 0.5, 0);
    }
    assertThat(evidence.open()).containsExactly(TTFT, deep);

    IntStream.range(0, 4).forEach(start -> evidence.add(deep, 0.3, 0));
    assertThat(evidence.open()).isEmpty();
  }

  @Test
  void theIntervalIsFiniteFromFourStartsOnHoweverManyShareTheErrorRate() {
    RunningMean starts = RunningMean.EMPTY.plus(0.01).plus(0.02).plus(0).plus(0.01);

    Estimate estimate = new SequentialRule(GATE, 500).estimate(Metric.DECODE, starts);

    assertThat(estimate.low()).isFinite().isNegative();
    assertThat(estimate.high()).isFinite().isPositive();
  }

  @Test
  void aWildStartIsSetAsideByItsScatterAndNotByItsEstimate() {
    PairedEvidence evidence = new PairedEvidence(GATE, List.of(DECODE));

    assertThat(evidence.add(DECODE, 0, 0.3)).isFalse();
    assertThat(evidence.add(DECODE, 1.5, 0.01)).isTrue();
    assertThat(evidence.standings().get(0).perStart()).hasSize(1);
  }

  @Test
  void aMachineThatIsAlwaysWildStillGetsItsVerdict() {
    PairedEvidence evidence = new PairedEvidence(GATE, List.of(DECODE));
    IntStream.range(0, 20).forEach(start -> evidence.add(DECODE, 1 + 0.01 * start, 0.2));

    assertThat(evidence.finding(DECODE)).isEqualTo(Finding.SLOWER);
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

  @Test
  void everyTwoPairsHoldBothOrdersAndEitherMayComeFirst() {
    SplittableRandom random = new SplittableRandom(1);

    assertThat(Stream.generate(() -> Bursts.nextOrders(random)).limit(32).distinct())
        .containsExactlyInAnyOrder(List.of(true, false), List.of(false, true));
  }
}
