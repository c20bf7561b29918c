package dev.tokenband.internal.run.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.PairedEvidence;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.Words;
import java.util.List;
import java.util.Map;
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
    "DECODE,  0.5 1.3 0.7 1.1, TIED, 0.189",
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
    PairedEvidence evidence = new PairedEvidence(Map.of(cell, Question.whichIsFaster(0.04)));
    logRatios.forEach(start -> evidence.add(cell, Samples.median(start)));
    return CandidateComparisons.read(
        new ComparedCell(evidence.standings().get(0), 1, 1, logRatios), 1);
  }
}
