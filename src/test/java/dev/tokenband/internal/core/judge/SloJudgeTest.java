package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import java.util.List;
import org.junit.jupiter.api.Test;

class SloJudgeTest {
  private static final Slo SLO = Slo.of(500, Double.NaN, Double.NaN, 0.9);

  private static Series goodput(long met, long lost, double answerTokens) {
    return Series.of(new Cell(Metric.GOODPUT, 64, 0, 2.0), List.of(2.0))
        .with(
            new Attainment(
                200,
                met,
                lost,
                200 - met - lost,
                0,
                0,
                200,
                null,
                lost > 0 ? "the server answered 503" : null,
                null,
                answerTokens,
                200.0));
  }

  @Test
  void answersThatEndAtOnceAreNotTheDeclaredWork() {
    assertThat(SloJudge.judge(SLO, goodput(200, 0, 2)).firstLine())
        .startsWith("VOID")
        .contains("after 2.0 of 200 tokens");
    assertThat(SloJudge.judge(SLO, goodput(200, 0, 120)).firstLine())
        .startsWith("PASS")
        .contains("answers had 120 tokens");
  }

  @Test
  void aSearchThatLosesItsRequestsSaysHow() {
    Series capacity =
        Series.of(new Cell(Metric.CAPACITY, 64, 0), List.of(0.0))
            .withCaveat("2 requests/s did not");

    assertThat(SloJudge.judgeCapacity(SLO, capacity, List.of(goodput(20, 180, 120))).message())
        .startsWith("REGRESSION")
        .contains("requests were lost", "answered 503")
        .doesNotContain("TTFT");
  }
}
