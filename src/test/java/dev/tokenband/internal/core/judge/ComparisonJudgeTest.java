package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Forecast;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Standing;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonJudgeTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 512, 1);
  private static final Cell TTFT = new Cell(Metric.TTFT_MS, 512, 1);

  private List<String> differences = List.of("threads: 8 -> 4");

  private Double slowStarts = 0.527;
  private Question question = Question.noSlower(0.05);

  private ComparedCell cell(Cell cell, Finding finding, double slowdown, double low, double high) {
    Estimate estimate = new Estimate(slowdown, low, high, (slowdown + high) / 2);
    return new ComparedCell(
        new Standing(
            cell,
            question,
            finding,
            estimate,
            100 * (cell.metric().higherIsBetter() ? 1 - slowdown : 1 + slowdown),
            100,
            Collections.nCopies(4, slowdown),
            Collections.nCopies(4, Collections.nCopies(6, 0.0)),
            32,
            slowStarts,
            new Comparison.ByStart(List.of(), List.of()),
            new Forecast(30, Finding.LEVEL)));
  }

  private List<Verdict> judge(ComparedCell... cells) {
    Comparison comparison =
        new Comparison(
            "release 8646", null, Comparison.SLICED, 0.05, 4, 24, 30, List.of(), null, differences);
    return ComparisonJudge.judge(comparison, List.of(cells), 7);
  }

  @Test
  void aRegressionGivesBothFiguresItsIntervalThenTheLikelyCauses() {

    assertThat(
            judge(
                cell(DECODE, Finding.SLOWER, 0.079, 0.061, 0.096),
                cell(TTFT, Finding.UNDECIDED, 0.02, -0.1, 0.15)))
        .extracting(Verdict::message)
        .containsExactly(
            """
            REGRESSION decode at 512: 92.10 against 100.00 tok/s, 7.9% slower than release 8646 (99% interval 6.1% slower to 9.6% slower; 4 starts, 24 pairs)
              What differed (reference -> under test), likeliest cause first:
                threads: 8 -> 4
              Left undecided, TTFT at 512: 102.00 against 100.00 ms, 2.0% slower than release 8646 (99% interval 10.0% faster to 15.0% slower; 4 starts, 24 pairs)\
            """);
  }

  @Test
  void theWorstRegressionComesFirst() {
    assertThat(
            Misses.message(
                judge(
                    cell(DECODE, Finding.SLOWER, 0.08, 0.06, 0.1),
                    cell(TTFT, Finding.SLOWER, 2, 1.5, 3))))
        .startsWith("REGRESSION TTFT at 512: 300.00 against 100.00 ms, 3.0 times slower")
        .containsOnlyOnce("What differed");
  }

  @Test
  void aPassGivesTheBoundThatDecidedIt() {
    Verdict verdict = judge(cell(DECODE, Finding.FASTER, -15.4, -20, -0.4)).get(0);

    assertThat(verdict.message())
        .isEqualTo(
            "PASS decode at 512: 1640.00 against 100.00 tok/s, 16.4 times faster than release 8646 (95% bound 8.9 times faster, limit 5%; 4 starts, 32 requests; rules out slowness in 53% of starts or more)");
    assertThat(verdict.warning()).isNull();
  }

  @Test
  void aPassOfAnAttachedServerClaimsNoStarts() {
    slowStarts = null;

    assertThat(judge(cell(DECODE, Finding.LEVEL, 0, -0.01, 0.01)).get(0).message())
        .endsWith("4 rounds, 32 requests; never restarted, so it holds for this one start alone)");
  }

  @Test
  void aMissedGainSaysWhatWasExpected() {
    question = Question.fasterBy(0.2);

    assertThat(judge(cell(DECODE, Finding.SLOWER, -0.1, -0.12, -0.08)).get(0).firstLine())
        .startsWith("REGRESSION")
        .contains("10.0% faster than release 8646, expected at least 20.0% faster");
  }

  @Test
  void memoryIsMoreOrLessAndAPercentileIsNamed() {
    question = new Question(Question.Goal.NO_SLOWER, 0.05, 95);

    assertThat(
            judge(cell(new Cell(Metric.PEAK_RSS_MIB, 512, 1), Finding.SLOWER, 0.3, 0.2, 0.4))
                .get(0)
                .firstLine())
        .startsWith("REGRESSION p95 peak RSS at 512: 130.00 against 100.00 MiB, 30.0% more than");
  }

  @Test
  void identicalSidesPassWithAWarning() {
    differences = List.of();

    assertThat(judge(cell(DECODE, Finding.LEVEL, 0.001, -0.01, 0.012)).get(0).warning())
        .contains("identical");
  }

  @Test
  void undecidedCellsSayOnceHowLongItWouldTake() {
    assertThat(
            Misses.message(
                judge(
                    cell(DECODE, Finding.UNDECIDED, 0.03, -0.04, 0.095),
                    cell(TTFT, Finding.UNDECIDED, 0, -0.1, 0.1))))
        .startsWith(
            "VOID decode at 512: undecided after 30 s: 97.00 against 100.00 tok/s, 3.0% slower")
        .containsOnlyOnce(
            "Deciding would take 30 more rounds of starts, about 4 min. Raise budgetSeconds above 240, raise detect from 0.05");
  }
}
