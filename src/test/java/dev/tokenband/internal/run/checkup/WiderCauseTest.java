package dev.tokenband.internal.run.checkup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WiderCauseTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      # fault          | part       | metric           | loss | short | late | prompt | cause
      every step       | DEPTH      | DECODE           | 14   | 11    | 13   | 0      | decoding in general
      every step       | SHORT      | DECODE           | 14   | 14    | 13   | 0      | decoding in general
      only young       | SHORT      | DECODE           | 14   | 14    | 1    | 0      |
      attention        | DEPTH      | DECODE           | 65   | 5     | 5    | 9      |
      batches          | PARALLEL   | AGGREGATE_DECODE | 15   | 1     | 3    | -2     |
      wear             | STRUCTURED | TPOT_MS          | 14   | 1     | 15   | 0      | decoding late in the server's life
      wear             | LATE       | DECODE           | 15   | 1     | 15   | 0      |
      prefill          | STRUCTURED | TTFT_MS          | 18   | 0     | 0    | 15     | reading prompts
      prefill          | PROMPT     | TTFT_MS          | 15   | 14    | 14   | 15     |
      grammar          | STRUCTURED | TTFT_MS          | 40   | 30    | 30   | 1      |
      memory and speed | MEMORY     | PEAK_RSS_MIB     | 20   | 20    | 20   | 20     |
      """)
  void thePlainerWorkTellsWhetherAFindingStandsAlone(
      String fault,
      CheckupPart part,
      Metric metric,
      double loss,
      double shortAnswers,
      double late,
      double prompt,
      String cause) {
    Map<CheckupFigure, Double> losses =
        Map.of(
            new CheckupFigure(CheckupPart.SHORT, Metric.DECODE), shortAnswers / 100,
            new CheckupFigure(CheckupPart.LATE, Metric.DECODE), late / 100,
            new CheckupFigure(CheckupPart.PROMPT, Metric.TTFT_MS), prompt / 100);

    assertThat(WiderCause.of(new CheckupFigure(part, metric), loss / 100, losses, 0.1).orElse(null))
        .as(fault)
        .isEqualTo(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "OPTIONS, TPOT_MS, the chat route",
    "TOOLS, TPOT_MS, the chat route",
    "TOOLS, TTFT_MS,",
    "STRUCTURED, TPOT_MS,",
    "ROUTE, DECODE,"
  })
  void aSlowChatRouteExplainsOnlyWhatIsDecodedOnIt(CheckupPart part, Metric metric, String cause) {
    Map<CheckupFigure, Double> losses =
        Map.of(new CheckupFigure(CheckupPart.ROUTE, Metric.DECODE), 0.14);

    assertThat(WiderCause.of(new CheckupFigure(part, metric), 0.2, losses, 0.1).orElse(null))
        .isEqualTo(cause);
  }

  @Test
  void aPlainFigureThatIsPastDetectIsNamedBesideAFarWorseOne() {
    Map<CheckupFigure, Double> losses =
        Map.of(new CheckupFigure(CheckupPart.SHORT, Metric.DECODE), 0.12);

    assertThat(
            WiderCause.of(
                new CheckupFigure(CheckupPart.ABANDONED, Metric.LATENCY_MS), 0.3, losses, 0.1))
        .contains("decoding in general");
  }

  @Test
  void stallsThatAlsoHitTheLateAnswersAreNoWear() {
    Map<CheckupFigure, Double> losses =
        Map.of(
            new CheckupFigure(CheckupPart.PARALLEL, Metric.TPOT_MS), 0.01,
            new CheckupFigure(CheckupPart.STRUCTURED, Metric.TPOT_MS), 0.0,
            new CheckupFigure(CheckupPart.LATE, Metric.DECODE), 0.4);

    assertThat(WiderCause.of(new CheckupFigure(CheckupPart.DEPTH, Metric.DECODE), 0.7, losses, 0.1))
        .isEmpty();
  }

  @Test
  void mostFiguresOutweighALuckyPlainOne() {
    Map<CheckupFigure, Double> losses =
        Map.of(
            new CheckupFigure(CheckupPart.SHORT, Metric.DECODE), 0.08,
            new CheckupFigure(CheckupPart.LONG, Metric.DECODE), 0.26,
            new CheckupFigure(CheckupPart.ROUTE, Metric.DECODE), 0.27,
            new CheckupFigure(CheckupPart.STRUCTURED, Metric.TPOT_MS), 0.13,
            new CheckupFigure(CheckupPart.LATE, Metric.DECODE), 0.02);

    assertThat(
            WiderCause.of(new CheckupFigure(CheckupPart.DEPTH, Metric.DECODE), 0.23, losses, 0.1))
        .contains("decoding in general");
  }
}
