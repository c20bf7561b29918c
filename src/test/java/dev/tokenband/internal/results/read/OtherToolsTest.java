package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The result files of load generators and engine benchmarks. */
class OtherToolsTest {
  private static final String CONSOLE = "tools/vllm-console.txt";
  private static final Map<String, Metric> KEYS =
      Map.of(
          "decode_tok_s",
          Metric.AGGREGATE_DECODE,
          "decode_tok_s_per_stream",
          Metric.DECODE,
          "prefill_tok_s",
          Metric.PREFILL,
          "ttft_ms",
          Metric.TTFT_MS);

  @TempDir Path folder;

  private ResultFile read(String text) {
    return ResultFiles.read(Records.save(folder, text));
  }

  private ResultAudit audit(String text) {
    return ResultAudit.of(Records.save(folder, text));
  }

  @ParameterizedTest
  @CsvSource({
    "llama-batched-bench.md, llama-batched-bench, 4, 1, 64 2 2988.98 1494.49 86838.53 -",
    "llama-batched-bench.jsonl, llama-batched-bench, 3, 1, 64 2 6535.28 3267.64 86897.48 -",
    "llama-sweep-bench.md, llama-sweep-bench, 3, 1, 512 1 50 50 800 -",
    "llama-benchy.md, llama-benchy, 6, 1, 64 2 1438.03 725.19 936.33 61.71",
    "llama-benchy.md, llama-benchy, 6, 2, 64 1 1515.19 1515.19 757 33.08",
    "llama-benchy.md, llama-benchy, 6, 3, 128 1 978.3 978.3 3586.42 27.56",
    "llama-benchy.csv, llama-benchy, 6, 1, 64 2 2048.06 1193.15 2232.58 23.94",
    "vllm-console.txt, vllm-bench-serve, 1, 0, 512 - 250 40 - 80",
    "sglang.jsonl, sglang-bench-serving, 2, 0, 256 4 512 125 - 40",
    "guidellm.json, guidellm, 1, 0, 82 2 2262.81 3370.49 - 9.98",
    "guidellm.csv, guidellm, 1, 0, 82 2 2262.81 3370.49 - 9.98",
    "aiperf.json, aiperf, 1, 0, 103 2 1095.69 1738.65 - 21.1",
    "aiperf.csv, aiperf, 1, 0, 103 - 1095.69 1724.14 - 21.1"
  })
  void eachFigureStandsUnderItsMetric(String name, String kind, int rows, int row, String figures) {
    ResultFile file = Records.fixture("tools/" + name);

    assertThat(file.kind()).isEqualTo(kind);
    assertThat(Records.figures(file)).hasSize(rows).element(row).isEqualTo(figures);
  }

  @Test
  void guideLlmsHeaderMayHaveCapitalsAndSpaces() {
    String text = Records.text("tools/guidellm.csv");
    String top = text.lines().findFirst().orElseThrow();
    String retyped = text.replace(top, top.toUpperCase(Locale.ROOT).replace(",", " ,"));

    assertThat(Records.figures(read(retyped))).containsExactly("82 2 2262.81 3370.49 - 9.98");
  }

  @ParameterizedTest
  @ValueSource(strings = {"md", "csv"})
  void llamaBenchysTablesHaveTheRowsOfItsJson(String format) {
    Function<String, List<String>> rows =
        name ->
            Records.fixture("tools/llama-benchy." + name).rows().stream()
                .map(
                    row -> row.label() + row.contextTokens() + " " + row.concurrency() + row.note())
                .map(text -> text.replaceAll("tg\\d*", "tg"))
                .toList();

    assertThat(rows.apply(format)).isEqualTo(rows.apply("json"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"llama-batched-bench.md", "llama-benchy.md"})
  void aTableCopiedWithTabsReadsTheSame(String name) {
    String tabbed =
        Records.text("tools/" + name).replaceAll("(?m)^\\||\\|$", "").replace('|', '\t');

    assertThat(Records.figures(read(tabbed)))
        .isEqualTo(Records.figures(Records.fixture("tools/" + name)));
  }

  @Test
  void twoTablesAreNoRepeatsAndCanBeSelected() {
    assertThat(audit(Records.text("tools/llama-sweep-bench.md")).findings()).isEmpty();
    assertThat(Records.figures(Records.fixture("tools/llama-sweep-bench.md", "After")))
        .containsExactly("0 1 128 128 1024 -");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          llama-sweep-bench.md # 64.00 # 94.00 # its tokens and time give 64.00
          sglang.jsonl # sglang # sglang # rows 1 and 2
          guidellm.json # "successful":8,"errored":0 # "successful":8,"errored":2 # 2 of 10 requests failed
          guidellm.json # "type_":"concurrent","worker_count":1,"max_concurrency":2,"streams":2 # "type_":"constant","rate":200 # overloaded
          aiperf-overloaded.json # rate # rate # 400 requests a second were offered
          aiperf.json # "was_cancelled":false # "was_cancelled":true # did not finish
          aiperf.csv # OSL Mismatch Count,0.00 # Error Request Count,3.00 # 3 of 11 requests failed
          """)
  void theAuditFindsAFault(String name, String old, String replacement, String finding) {
    assertThat(audit(Records.text("tools/" + name).replace(old, replacement)).findings())
        .anyMatch(found -> found.contains(finding));
  }

  @Test
  void anOverloadedRunIsAFindingThatCanStillBeJudged() {
    String keptUp = Records.text(CONSOLE);
    String overloaded = keptUp.replace("2.00", "4.00");

    assertThat(audit(keptUp).findings()).isEmpty();
    String behind = keptUp.replace("2.00", "2.80");
    assertThat(audit(behind).findings()).isEmpty();
    assertThat(audit(behind.replace("80.00", "9000").replace("190.00", "20000")).findings())
        .hasSize(1);
    assertThat(audit(overloaded).findings())
        .singleElement()
        .asString()
        .contains("overloaded", "4 requests a second were offered and 1.92 ended");
    assertThat(Records.series(read(overloaded), Metric.TTFT_MS, 512, 0).withheld()).isNull();
    assertThat(audit(overloaded.replace("None", "8")).findings()).isEmpty();
    assertThat(audit(overloaded.replace("None", "8")).notes())
        .anyMatch(note -> note.contains("leave out the wait"));
  }

  @Test
  void aSummaryTakesNothingFromTheOneBefore() {
    String second = Records.text(CONSOLE).replaceAll("(?m)^(Traffic|Maximum|Request rate).*\n", "");

    assertThat(read(Records.text(CONSOLE).replace("None", "8") + second).rows())
        .extracting(row -> row.label().split(",", -1)[0], ResultFile.Row::concurrency)
        .containsExactly(tuple("rate 2", 8), tuple("rate unknown", null));
  }

  @ParameterizedTest
  @CsvSource({
    "vllm-console.txt, Output token",
    "llama-sweep-bench.md, 2.560",
    "llama-benchy.md, 725.19",
    "guidellm.csv, concurrent@2",
    "aiperf.csv, 21.10"
  })
  void aFileThatIsCutOffIsRefused(String name, String at) {
    String text = Records.text("tools/" + name);

    assertThatThrownBy(() -> read(text.substring(0, text.lastIndexOf(at))))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContaining("cut off");
  }

  @TestFactory
  Stream<DynamicTest> eachPublicFileGivesItsExpectedRows() throws IOException {
    JsonNode index = Json.MAPPER.readTree(Shared.file("other-tools/expected.json").toFile());
    return index.properties().stream()
        .filter(file -> file.getValue().has("rows"))
        .map(
            file ->
                DynamicTest.dynamicTest(
                    file.getKey(),
                    () ->
                        check(
                            Shared.file("other-tools/" + file.getKey()),
                            file.getValue().get("rows"))));
  }

  private static void check(Path file, JsonNode expected) {
    List<ResultFile.Row> rows = ResultFiles.read(file).rows();
    for (int i = 0; i < expected.size(); i++) {
      ResultFile.Row row = rows.get(i);
      JsonNode wanted = expected.get(i);
      assertThat(row.contextTokens()).isEqualTo(wanted.get("context_tokens").numberValue());
      assertThat(row.concurrency()).isEqualTo(wanted.get("concurrency").numberValue());
      KEYS.forEach(
          (key, metric) -> {
            if (wanted.get(key).isNull()) {
              assertThat(row.figure(metric)).as(key).isNull();
            } else {
              assertThat(row.figure(metric))
                  .as(key)
                  .isCloseTo(wanted.get(key).asDouble(), withinPercentage(0.01));
            }
          });
    }
    boolean overloaded = file.getFileName().toString().startsWith("vllm-bench-serve");
    assertThat(ResultAudit.of(file).findings())
        .hasSize(overloaded ? 1 : 0)
        .allMatch(finding -> finding.contains("overloaded"));
  }
}
