package dev.tokenband.internal.run.checkup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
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
          # fault                  | finding    | short | long | depth | parallel | structured | late | cause
          every step               | DEPTH      | 11    | 15   | 14    | 12       | 17         | 13   | decoding in general
          every step, one noisy    | LONG       | 2     | 15   | 14    | 12       | 17         | 13   | decoding in general
          every step, in a batch   | PARALLEL   | 14    | 15   | 14    | 15       | 17         | 13   | decoding in general
          every step, a lucky part | STRUCTURED | 12    | 11   | 13    | 10       | 22         | 11   | decoding in general
          attention                | DEPTH      | 5     | 20   | 65    | 6        | 7          | 5    |
          growth with the answer   | LONG       | 3     | 15   | 1     | 2        | -1         | 2    |
          batches                  | PARALLEL   | 1     | 0    | -2    | 15       | 3          | 1    |
          grammar                  | STRUCTURED | 1     | 0    | -2    | 0        | 15         | 1    |
          wear                     | LATE       | 1     | 4    | 10    | 12       | 14         | 15   |
          wear, proved just before | STRUCTURED | 1     | 4    | 10    | 12       | 14         | 15   | decoding late in the server's life
          prefill beside decoding  | PROMPT     | 14    | 15   | 14    | 15       | 17         | 13   |
          """)
  void theOtherPartsTellWhetherAFindingStandsAlone(
      String fault,
      CheckupPart finding,
      double shortAnswers,
      double longAnswers,
      double depth,
      double parallel,
      double structured,
      double late,
      String cause) {
    Map<CheckupPart, Double> losses = new EnumMap<>(CheckupPart.class);
    losses.put(CheckupPart.SHORT, shortAnswers);
    losses.put(CheckupPart.LONG, longAnswers);
    losses.put(CheckupPart.PROMPT, 15.0);
    losses.put(CheckupPart.DEPTH, depth);
    losses.put(CheckupPart.PARALLEL, parallel);
    losses.put(CheckupPart.STRUCTURED, structured);
    losses.put(CheckupPart.LATE, late);

    assertThat(WiderCause.of(finding, losses.get(finding), 2, losses).orElse(null))
        .as(fault)
        .isEqualTo(cause);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // fault, the part whose wait is longer, by how much, long prompt, follow-up turns: cause
    "prefill,   STRUCTURED, 18, 15, 12, reading prompts",
    "tokenizer, SWITCHING,  30, 14, 40, follow-up turns",
    "grammar,   STRUCTURED, 40, 1,  30,",
    "restoring, SWITCHING,  40, 2,  -3,"
  })
  void aLongerWaitIsTracedToWhatItHolds(
      String fault, CheckupPart finding, double loss, double prompt, double chat, String cause) {
    Map<CheckupPart, Double> losses = Map.of(CheckupPart.PROMPT, prompt, CheckupPart.CHAT, chat);

    assertThat(WiderCause.ofWait(finding, loss, losses).orElse(null)).as(fault).isEqualTo(cause);
  }

  @Test
  void nothingIsSaidOfPartsThatWereSkipped() {
    assertThat(WiderCause.of(CheckupPart.SHORT, 0.2, 0.1, Map.of(CheckupPart.SHORT, 0.2)))
        .isEmpty();
  }
}
