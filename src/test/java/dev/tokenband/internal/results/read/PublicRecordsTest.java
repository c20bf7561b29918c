package dev.tokenband.internal.results.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Results;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The public files, against their index and against figures read off the files. */
class PublicRecordsTest {
  private static ResultFile read(String name) {
    return ResultFiles.read(Shared.file("records/" + name));
  }

  @TestFactory
  Stream<DynamicTest> everyIndexedFileGivesItsFigures() throws IOException {
    JsonNode index = Json.MAPPER.readTree(Shared.file("records/index.json").toFile());
    return index.properties().stream()
        .filter(file -> !file.getKey().startsWith("registry-schema/"))
        .map(
            file ->
                DynamicTest.dynamicTest(
                    file.getKey(),
                    () -> {
                      ResultFile result = read(file.getKey());
                      assertThat(result.kind()).startsWith(file.getKey().split("/", -1)[0]);
                      file.getValue()
                          .path("figures")
                          .forEachEntry((key, expected) -> check(result, key, expected));
                    }));
  }

  private static void check(ResultFile file, String key, JsonNode expected) {
    List<ResultFile.Row> rows = file.rows();
    Optional<ResultFile.Row> firstDecode =
        rows.stream().filter(row -> row.figure(Metric.AGGREGATE_DECODE) != null).findFirst();
    Double figure = expected.asDouble() == 0 ? null : expected.asDouble();
    switch (key) {
      case "rows", "result_rows", "records", "benchmarks" ->
          assertThat(rows).hasSize(expected.asInt());
      case "build_number", "version" ->
          assertThat(file.settings()).containsEntry(key.replace("_number", ""), expected.asText());
      case "first_tg_test" ->
          assertThat(firstDecode.orElseThrow().label()).startsWith(expected.asText());
      case "first_tg_t/s" ->
          assertThat(expected.asText())
              .startsWith(
                  Numbers.fixed(firstDecode.orElseThrow().figure(Metric.AGGREGATE_DECODE), 2));
      case "first_tg_avg_ts" ->
          assertThat(firstDecode.orElseThrow().figure(Metric.AGGREGATE_DECODE)).isEqualTo(figure);
      case "output_throughput", "[0].tg_throughput.mean" ->
          assertThat(rows.get(0).figure(Metric.AGGREGATE_DECODE)).isEqualTo(figure);
      case "median_tpot_ms" ->
          assertThat(rows.get(0).figure(Metric.DECODE))
              .isEqualTo(figure == null ? null : 1000 / figure);
      case "completed" ->
          assertThat(rows.get(0).figure(Metric.TTFT_MS) == null).isEqualTo(figure == null);
      default -> {
        ResultFile.Row row = rows.get(Integer.parseInt(key.replaceAll("\\D", "")));
        assertThat(
                key.contains("prefill")
                    ? row.figure(Metric.PREFILL)
                    : row.figure(Metric.AGGREGATE_DECODE))
            .isEqualTo(figure);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "reference/registry-sweep.json, 2, 78 3 115.54 38.51 1855.53 675.04",
    "reference/receipt.json, 8, 128037 1 - - - -",
    "reference/tuning-sweep.json, 15, - 1 26.89 26.89 - -",
    "registry/reported-extra-row-fields.json, 1, 32768 8 810.6 101.33 - -",
    "llama-bench/2026-rpc-with-stderr.log, 0, 32768 1 - - 18.41 -",
    "llama-benchy/v0.2.2-upstream-sample.json, 1, 2048 2 98.7 49.92 1968.5 2076.97",
    "llama-benchy/v0.3.7-deep-context.json, 0, 100228 1 5.62 5.62 209.97 452559.34",
    "vllm-bench-serve/v0.25.1-basic.json, 0, 32 2 82.89 89.25 - 55.68",
    "vllm-bench-serve/v0.25.1-all-requests-failed.json, 0, - - - - - -"
  })
  void eachFigureStandsUnderItsMetric(String name, int row, String expected) {
    assertThat(Records.figures(read(name)).get(row)).isEqualTo(expected);
  }

  @Test
  void theReferenceReceiptProvesItsSetUpAndNoSpeed() {
    ResultFile file = read("reference/receipt.json");

    TokenbandAssertions.assertThat(Results.read(file.path()))
        .hasBuildArch("860")
        .refusedDraftHead()
        .hasPlacement(Placement.HYBRID)
        .heldFence(Fence.NETNS);
    assertThat(file.series()).hasSize(3).allMatch(s -> s.withheld().contains("COUNT-UNVERIFIED"));
  }

  @Test
  void theReferenceSweepHasFiveStages() {
    assertThat(
            read("reference/tuning-sweep.json").sweep().rows().stream()
                .map(row -> "" + row.stage())
                .collect(joining()))
        .isEqualTo("11" + "22222222" + "33333333" + "444" + "55555");
  }

  @Test
  void theAuditNamesTheRowsThatSpoiledTheReferenceSweep() {
    assertThat(ResultAudit.of(Shared.file("records/reference/tuning-sweep.json")).findings().get(0))
        .contains("rows 16, 19 and 22", "26.89, 12.97 and 16.16", "5006, 12022 and 11623 MiB");
  }

  @Test
  void onlyTheFaultyFilesHaveFindings() throws IOException {
    try (Stream<Path> files = Files.walk(Shared.file("records"), 2)) {
      assertThat(
              files
                  .filter(Files::isRegularFile)
                  .filter(
                      file ->
                          !file.getParent().endsWith("records")
                              && !file.getParent().endsWith("registry-schema"))
                  .filter(file -> !ResultAudit.of(file).findings().isEmpty())
                  .map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder(
              "receipt.json",
              "tuning-sweep.json",
              "2025-gguf-no-failed-key.json",
              "2026-sharegpt-percentiles.json",
              "v0.25.1-all-requests-failed.json",
              "v0.25.1-sweep-summary.json",
              "v0.3.6-n30.json");
    }
  }
}
