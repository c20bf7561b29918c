package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class MissesTest {
  private static Verdict judged(Metric metric, double value, double min, double max) {
    return BandJudge.judge(
        Band.between(metric, 0, 0, min, max), Series.of(new Cell(metric, 64, 1), List.of(value)));
  }

  @Test
  void theLargestMissLeadsAfterAWrongSetup() {
    List<Verdict> misses =
        List.of(
            judged(Metric.DECODE, 30, 31, 59),
            Verdict.of(Outcome.REGRESSION, "ITL", "twice the reference's").worseBy(Math.log(2)),
            judged(Metric.PREFILL, 100, 400, 900),
            judged(Metric.TTFT_MS, 900, 10, 100),
            Verdict.of(Outcome.REGRESSION, "build arch", "520"));
    assertThat(Misses.message(misses).lines().map(line -> line.split(" ", -1)[1]))
        .containsExactly("build", "TTFT", "prefill", "ITL:", "decode");
  }
}
