package dev.tokenband.internal.core.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.testing.Slow;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded simulations of whole tests. A trial that never decides counts as a miss or an alarm. */
@Slow
class PromiseTest {
  private static final int TRIALS = 10_000;
  private static final int MOST_STARTS = 20_000;
  private static final List<Cell> ONE_CELL = List.of(new Cell(Metric.DECODE, 512, 1));
  private static final List<Cell> SIX_CELLS =
      Stream.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS)
          .flatMap(metric -> Stream.of(new Cell(metric, 512, 1), new Cell(metric, 4096, 1)))
          .toList();

  private final SplittableRandom random = new SplittableRandom(2026);

  static Stream<Arguments> conditions() {
    return Arrays.stream(Noise.values())
        .flatMap(noise -> Stream.of(0.05, 0.03, 0.01).map(detect -> Arguments.of(noise, detect)));
  }

  @ParameterizedTest
  @MethodSource("conditions")
  void oneCellKeepsThePromise(Noise noise, double detect) {
    assertPromise(noise, detect, ONE_CELL);
  }

  @ParameterizedTest
  @EnumSource
  void sixCellsKeepItTogether(Noise noise) {
    assertPromise(noise, 0.05, SIX_CELLS);
  }

  private void assertPromise(Noise noise, double detect, List<Cell> cells) {
    Question question = Question.noSlower(detect);

    assertThat(share(noise, question, cells, 0, Finding.SLOWER, Finding.UNDECIDED))
        .isLessThanOrEqualTo(0.01);
    assertThat(share(noise, question, cells, detect, Finding.SLOWER)).isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void aChallengerWinsWhenItIsFasterAndHardlyEverOtherwise() {
    Question question = Question.whichIsFaster(0.05);

    assertThat(share(Noise.START_BIAS, question, ONE_CELL, 0, Finding.LEVEL))
        .isGreaterThanOrEqualTo(0.99);
    assertThat(share(Noise.START_BIAS, question, ONE_CELL, -0.053, Finding.FASTER))
        .isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void theIntervalHoldsAtEveryLookWhereAPlainOneDoesNot() {
    int looks = 100;
    ConfidenceSequence sequence = new ConfidenceSequence(0.01);
    double[] plainT =
        IntStream.rangeClosed(1, looks)
            .mapToDouble(df -> TDistribution.of(df).inverseSurvivalProbability(0.005))
            .toArray();
    int missed = 0;
    int plainMissed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      RunningMean tally = RunningMean.EMPTY;
      boolean miss = false;
      boolean plainMiss = false;
      while (tally.count() < looks) {
        tally = tally.plus(random.nextGaussian());
        if (tally.count() >= PairedEvidence.FEWEST_STARTS) {
          miss |= Math.abs(tally.mean()) > sequence.radius(tally);
          plainMiss |= Math.abs(tally.mean()) > plainT[tally.count() - 2] * tally.standardError();
        }
      }
      missed += miss ? 1 : 0;
      plainMissed += plainMiss ? 1 : 0;
    }

    assertThat(missed).isLessThanOrEqualTo(TRIALS / 100);
    assertThat(plainMissed).isGreaterThan(5 * TRIALS / 100);
  }

  /** The share of tests in which any cell ends with one of those findings. The first is slowed. */
  private double share(
      Noise noise, Question question, List<Cell> cells, double slowdown, Finding... findings) {
    Cell slowed = cells.get(0);
    double shift = Estimate.logRatio(slowed.metric(), slowdown);
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      PairedEvidence evidence = new PairedEvidence(question, cells);
      List<Cell> open = cells;
      for (int start = 0; start < MOST_STARTS && !open.isEmpty(); start++) {
        for (Cell cell : open) {
          Noise.Start drawn = noise.draw(random);
          evidence.add(
              cell, drawn.estimate() + (cell.equals(slowed) ? shift : 0), drawn.standardError());
        }
        open = evidence.open();
      }
      count += cells.stream().map(evidence::finding).anyMatch(List.of(findings)::contains) ? 1 : 0;
    }
    return (double) count / TRIALS;
  }
}
