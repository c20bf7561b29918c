package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.PairedEvidence;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonJudgeTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 512, 1);
  private List<String> differences = List.of("threads: 8 -> 4");
  private Integer differentToken;

  private static ComparisonJudge.Sampled cell(
      Cell cell, Finding finding, double slowdown, double low, double high) {
    return new ComparisonJudge.Sampled(
        new PairedEvidence.Standing(
            cell, finding, new Estimate(slowdown, low, high), Collections.nCopies(4, slowdown), 30),
        96);
  }

  private List<Verdict> judge(ComparisonJudge.Sampled... cells) {
    Comparison comparison =
        new Comparison(
            "release 8646",
            null,
            ComparisonJudge.INTERLEAVED,
            0.05,
            4,
            96,
            30,
            List.of(),
            differentToken,
            differences);
    return ComparisonJudge.judge(comparison, List.of(cells), 7);
  }

  @Test
  void aRegressionGivesItsIntervalThenTheLikelyCauses() {
    differentToken = 17;
    Cell ttft = new Cell(Metric.TTFT_MS, 512, 1);

    assertThat(
            judge(
                cell(DECODE, Finding.SLOWER, 0.079, 0.061, 0.096),
                cell(ttft, Finding.UNDECIDED, 0.02, -0.1, 0.15)))
        .extracting(Verdict::message)
        .containsExactly(
            """
            REGRESSION decode at 512: 7.9% slower than release 8646 (99% interval 6.1-9.6%; 4 starts, 96 pairs)
              What differed (reference -> under test), likeliest cause first:
                threads: 8 -> 4
              Greedy output differs from that of release 8646 at token 17.
              Left undecided, TTFT at 512: 2.0% slower than release 8646 (99% interval 10.0% faster to 15.0% slower; 4 starts, 96 pairs)\
            """);
  }

  @Test
  void aSpeedUpIsReportedAndPasses() {
    Verdict verdict = judge(cell(DECODE, Finding.FASTER, -0.12, -0.139, -0.101)).get(0);

    assertThat(verdict.message())
        .isEqualTo(
            "PASS decode at 512: 12.0% faster than release 8646 (99% interval 10.1-13.9%; 4 starts, 96 pairs)");
    assertThat(verdict.warning()).isNull();
  }

  @Test
  void identicalSidesPassWithAWarning() {
    differences = List.of();

    assertThat(judge(cell(DECODE, Finding.LEVEL, 0.001, -0.01, 0.012)).get(0).warning())
        .contains("identical");
  }

  @Test
  void anUndecidedCellSaysHowLongItWouldTake() {
    assertThat(judge(cell(DECODE, Finding.UNDECIDED, 0.03, -0.04, 0.095)).get(0).message())
        .isEqualTo(
            """
            VOID decode at 512: undecided after 30 s: 3.0% slower than release 8646 (99% interval 4.0% faster to 9.5% slower; 4 starts, 96 pairs); deciding would take about 4 min
              Raise budgetSeconds above 240, raise detect from 0.05, or use a quieter machine.\
            """);
  }
}
