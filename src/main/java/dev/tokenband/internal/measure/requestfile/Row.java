package dev.tokenband.internal.measure.requestfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One user's work as a file records it: turns with their text, or the lengths of one request.
 *
 * @param time when it arrived, from any origin
 */
public record Row(long line, @Nullable Duration time, List<Turn> turns, @Nullable Lengths lengths) {

  /**
   * One request of a row.
   *
   * @param messages what it adds to the chat; empty where {@code text} goes to the completion route
   * @param tokens the length of its answer, or 0 where the file gives none
   * @param wholeBody whether the file holds the request as a client sent it, sampling included
   */
  public record Turn(
      List<JsonNode> messages, String text, int tokens, ObjectNode fields, boolean wholeBody) {

    /** No tokenizer makes much fewer tokens than there are words. */
    public int leastTokens() {
      return Math.max(1, texts().mapToInt(each -> new StringTokenizer(each).countTokens()).sum());
    }

    /** What English comes to with the common tokenizers. */
    static int likelyTokens(String text) {
      return (text.getBytes(UTF_8).length + 3) / 4;
    }

    int likelyTokens() {
      return texts().mapToInt(Turn::likelyTokens).sum();
    }

    private Stream<String> texts() {
      return Stream.concat(Stream.of(text), messages.stream().flatMap(Turn::textsOf));
    }

    static Stream<String> textsOf(JsonNode message) {
      JsonNode content = message.path("content");
      return content.isArray()
          ? content.valueStream().map(part -> part.path("text").asText())
          : Stream.of(content.asText(""));
    }
  }

  /**
   * A request of a trace.
   *
   * @param blocks ids for the prompt's first blocks. Rows with the same id share all up to its end.
   */
  public record Lengths(int input, int output, List<Long> blocks) {
    /** Mooncake's files do not state it. */
    public static final int BLOCK_TOKENS = 512;

    /** An answer keeps two tokens if it had them, so that its decoding can be timed. */
    Lengths scaled(double scale) {
      return new Lengths(
          (int) Math.max(1, Math.round(input * scale)),
          (int) Math.max(Math.min(2, output), Math.round(output * scale)),
          blocks);
    }
  }
}
