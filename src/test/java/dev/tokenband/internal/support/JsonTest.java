package dev.tokenband.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JsonTest {
  private record Odd(
      String decodeTokSPerStream,
      Map<Metric, List<Double>> byMetric,
      float f,
      Object ids,
      Object any) {}

  record Optionals(
      @Nullable Double old, @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double newRate) {
    public boolean isEmpty() {
      return old == null && newRate == null;
    }
  }

  /** Stored hashes rest on this text, which is that of release 0.1.0. */
  @Test
  void writesTheReleasedText() {
    Odd odd =
        new Odd(
            "a b",
            Map.of(Metric.TTFT_MS, Arrays.asList(1e-7, null, Double.NaN, 1e21, -0.0)),
            0.1f,
            new long[] {1L << 40},
            null);
    JsonNode tree =
        Json.object()
            .put("\"\n\u0001é", "\uD83D\uDE00\\")
            .put("big", new BigDecimal("1.50"))
            .putNull("none")
            .putPOJO("metric", Metric.DECODE);

    assertThat(Json.line(odd))
        .isEqualTo(
            "{\"decode_tok_s_per_stream\":\"a b\",\"by_metric\":{\"TTFT_MS\":[1.0E-7,null,\"NaN\",1.0E21,-0.0]},\"f\":0.1,\"ids\":[1099511627776],\"any\":null}");
    assertThat(Json.line(tree))
        .isEqualTo(
            "{\"\\\"\\n\\u0001é\":\"\uD83D\uDE00\\\\\",\"big\":1.50,\"none\":null,\"metric\":\"DECODE\"}");
  }

  @Test
  void leavesOutAMarkedNullAndHelperMethods() throws IOException {
    Optionals empty = Json.MAPPER.readValue("{}", Optionals.class);

    assertThat(empty.isEmpty()).isTrue();
    assertThat(Json.line(empty)).isEqualTo("{\"old\":null}");
    assertThat(Json.line(new Optionals(1.0, 2.0))).isEqualTo("{\"old\":1.0,\"new_rate\":2.0}");
  }

  @Test
  void indentsByTwoAndEndsTheLine() {
    assertThat(Json.pretty(Map.of("a", List.of(1, 2)))).isEqualTo("{\n  \"a\": [ 1, 2 ]\n}\n");
  }

  @Test
  void readsBlankTextAsTheMissingNode() throws IOException {
    assertThat(Json.parse(" ").isMissingNode()).isTrue();
    assertThat(Json.parse("x ".getBytes(UTF_8), 1, 1).isMissingNode()).isTrue();
  }

  @Test
  void refusesEveryCutAndEndlessNesting() {
    String whole = "{\"a\": [1, {\"b\": null}], \"c\": \"d\"}";
    Stream.concat(
            IntStream.range(1, whole.length()).mapToObj(end -> whole.substring(0, end)),
            Stream.of("[".repeat(100_000)))
        .forEach(
            text ->
                assertThatThrownBy(() -> Json.parse(text))
                    .isInstanceOf(JsonProcessingException.class));
  }
}
