package dev.tokenband.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tokenband.Metric;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jackson's mapper is the reference: stored hashes rest on its exact text. */
class JsonTest {
  private record Odd(
      Path decodeTokSPerStream,
      Map<Metric, List<Double>> byMetric,
      float f,
      Object ids,
      Object any) {}

  @Test
  void writesWhatTheMapperWrites() throws IOException {
    List<Object> values = new ArrayList<>(SampleReceipts.all());
    values.add(
        new Odd(
            Path.of("/a b"),
            Map.of(Metric.TTFT_MS, Arrays.asList(1e-7, null, Double.NaN, 1e21, -0.0)),
            0.1f,
            new long[] {1L << 40},
            null));
    values.add(
        Json.object()
            .put("\"\n\u0001é", "\uD83D\uDE00\\")
            .put("big", new BigDecimal("1.50"))
            .putNull("none")
            .putPOJO("cell", SampleReceipts.DECODE_4K));

    for (Object value : values) {
      assertThat(Json.line(value)).isEqualTo(JsonBinding.MAPPER.writeValueAsString(value));
    }
  }

  @Test
  void indentsByTwoAndEndsTheLine() {
    assertThat(Json.pretty(Map.of("a", List.of(1, 2)))).isEqualTo("{\n  \"a\": [ 1, 2 ]\n}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " null ",
        "{\"a\":1,\"a\":[[],{},true,false,null,\"\\u00e9\"]} more",
        "[1,4294967296,123456789012345678901234567890,1.0,-0.0,1e400]"
      })
  void readsWhatTheMapperReads(String text) throws IOException {
    byte[] padded = ("x" + text).getBytes(UTF_8);

    assertThat(Json.parse(text)).isEqualTo(JsonBinding.MAPPER.readTree(text));
    assertThat(Json.parse(padded, 1, padded.length - 1)).isEqualTo(Json.parse(text));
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
