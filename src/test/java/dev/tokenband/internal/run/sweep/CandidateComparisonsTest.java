package dev.tokenband.internal.run.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.CellEvidence;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Regime;
import dev.tokenband.internal.core.stats.StartFigures;
import dev.tokenband.internal.support.Words;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CandidateComparisonsTest {
  /**
   * Each list is the challenger's time over the incumbent's, for one pair of starts after another.
   */
  @ParameterizedTest
  @CsvSource({
    "DECODE,  0.80 0.801 0.799 0.80 0.80, WON, 0.25",
    "TTFT_MS, 0.80 0.801 0.799 0.80 0.80, WON, 0.25",
    "TTFT_MS, 1.10 1.101 1.099 1.10 1.10, LOST, -0.091",
    "DECODE,  1.001 0.999 1.0 1.0 1.0, TIED, 0",
    "DECODE,  0.5 1.3 0.7 1.1, TIED, 0.111",
    "PREFILL, 1.25 1.25, DROPPED, -0.2",
    "DECODE,  1.25 1.1, FAILED, 0",
    "DECODE,  3, FAILED, 0"
  })
  void readsTheEvidenceFromTheChallengersSide(
      Metric metric, String timeRatios, RowStatus status, double gain) {
    List<List<Double>> starts =
        Words.split(timeRatios).stream()
            .map(ratio -> List.of(Math.log(Double.parseDouble(ratio))))
            .toList();

    CandidateComparison duel = read(metric, starts);

    assertThat(duel.status()).isEqualTo(status);
    assertThat(duel.gain()).isCloseTo(gain, within(0.001)).isBetween(duel.low(), duel.high());
  }

  @Test
  void twoPoorStartsWhosePairsGoEitherWayDropNothing() {
    List<Double> wild = List.of(-0.6, -0.1, 0.9, 1.5);

    assertThat(read(Metric.DECODE, List.of(wild, wild)).status()).isNotEqualTo(RowStatus.DROPPED);
  }

  private static CandidateComparison read(Metric metric, List<List<Double>> logRatios) {
    Cell cell = new Cell(metric, 512, 1);
    CellEvidence evidence =
        new CellEvidence(cell, Question.whichIsFaster(0.04), 1, new Regime(false, true, true, 0));
    for (List<Double> start : logRatios) {
      List<Double> figures =
          start.stream().map(ratio -> Math.exp(metric.higherIsBetter() ? -ratio : ratio)).toList();
      evidence.add(
          new StartFigures(figures, null, 1, 0),
          new StartFigures(Collections.nCopies(start.size(), 1.0), null, 1, 0));
    }
    return CandidateComparisons.read(new ComparedCell(evidence.standing()), 1);
  }
}
