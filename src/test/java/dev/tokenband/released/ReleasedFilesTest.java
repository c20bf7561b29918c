package dev.tokenband.released;

import static dev.tokenband.released.ReleasedFiles.FOLDER;
import static dev.tokenband.released.ReleasedFiles.OUTPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Results;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.results.report.Reports;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release stored opens whole: read and written again, it has lost no value. */
class ReleasedFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"plain", "windows", "comparison", "sweep", "openAi"})
  void aReceiptOpensWhole(String test) throws IOException {
    assertHolds(Json.pretty(receipt(test)), OUTPUT.resolve(test).resolve("receipt.json"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"arrivals", "comparedArrivals", "checkup", "conversation", "baselineRow/1"})
  void aReceiptOfTheSecondReleaseOpensWhole(String test) throws IOException {
    Path stored = ReleasedFiles.SECOND.resolve("output/" + test + "/receipt.json");
    assertHolds(Json.pretty(ResultFiles.read(stored).receipt()), stored);
  }

  @Test
  void theSecondReleasesOutputAndHistoryAreReported() throws IOException {
    for (String kept : List.of("output", "history")) {
      Reports reports = Reports.read(List.of(ReleasedFiles.SECOND.resolve(kept)), skipped -> {});
      reports.writePage(folder.resolve("page.html"));
      reports.writeCsv(folder.resolve("results.csv"));

      assertThat(reports.unreadable()).isEmpty();
      assertThat(Files.readAllLines(folder.resolve("results.csv")))
          .map(line -> line.replaceFirst(",(part|\"\")$", ""))
          .containsExactlyInAnyOrderElementsOf(
              Files.readAllLines(ReleasedFiles.SECOND.resolve("results.csv")));
    }
  }

  @Test
  void aSweepOpensWhole() throws IOException {
    Path stored = OUTPUT.resolve("sweep/sweep.json");
    Path written = folder.resolve("sweep.json");

    new SweepFile(ResultFiles.read(stored).sweep(), 32, null).write(written);

    assertHolds(Files.readString(written), stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"version-1/released", "version-2"})
  void baselinesOpenWhole(String version) throws IOException {
    Path stored = Path.of("fixtures/records", version, "baselines.json");
    Path written = folder.resolve("baselines.json");
    BaselineFile.write(written, BaselineFile.read(stored).orElseThrow());

    assertHolds(
        Json.parse(Files.readString(written)).path("entries"),
        Json.parse(Files.readString(stored)).path("entries"),
        version);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows", "openAi"})
  void aRegistryRecordOpensAndIsStillDerivedFromItsReceipt(String test) throws IOException {
    Path stored = OUTPUT.resolve(test).resolve("registry-sweep.json");
    Receipt record = Results.read(stored);

    assertThat(Json.parse(Files.readString(stored)).path("rows"))
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(
                        record.percentile(Metric.DECODE, 32, row.path("concurrency").asInt(), 50))
                    .hasValue(row.path("decode_tok_s_per_stream").asDouble()));
    // The record was written a moment before the receipt's last version.
    String captured = Json.parse(Files.readString(stored)).at("/source/captured_at").asText();
    TestReceipt receipt = receipt(test);
    assertHolds(
        Json.pretty(RegistryRecord.of(receipt)).replace(receipt.written(), captured), stored);
  }

  @Test
  void anOutputFolderIsReportedWithItsTelemetry() throws IOException {
    Reports reports = Reports.read(List.of(OUTPUT), skipped -> {});
    reports.writePage(folder.resolve("page.html"));
    reports.writeCsv(folder.resolve("results.csv"));

    assertThat(reports.unreadable()).isEmpty();
    assertThat(reports.headline()).isEqualTo("1 of 5 tests did not pass");
    assertThat(folder.resolve("page.html")).content(UTF_8).contains("Telemetry");
    // Version 2 only adds columns at the end.
    assertThat(Files.readAllLines(folder.resolve("results.csv")))
        .map(line -> line.replaceFirst(",rate,part$", "").replaceFirst(",2,\"\",\"\"$", ",1"))
        .containsAll(Files.readAllLines(FOLDER.resolve("results.csv")));
  }

  @Test
  void aHistoryOpens() {
    Reports reports = Reports.read(List.of(FOLDER.resolve("history")), skipped -> {});

    assertThat(reports.unreadable()).isEmpty();
    assertThat(reports.headline()).isEqualTo("1 of 5 tests did not pass");
  }

  /** A test whose folder changed its name would lose its trend. */
  @ParameterizedTest
  @ValueSource(strings = {"plain", "windows", "comparison", "sweep", "openAi"})
  void aTestKeepsItsFolderInAHistory(String test) throws IOException {
    Settings settings = Settings.from(Map.of(Settings.HISTORY, folder.toString()));

    Publisher.afterTest(settings, folder.resolve("receipt.json"), receipt(test));

    try (Stream<Path> created = Files.list(folder)) {
      assertThat(created.map(each -> FOLDER.resolve("history").resolve(each.getFileName())))
          .singleElement()
          .matches(Files::isDirectory);
    }
  }

  private static TestReceipt receipt(String test) {
    return ResultFiles.read(OUTPUT.resolve(test).resolve("receipt.json")).receipt();
  }

  /** Keys that were added since may stand beside the stored ones. */
  private static void assertHolds(String written, Path stored) throws IOException {
    assertHolds(Json.parse(written), Json.parse(Files.readString(stored)), stored.toString());
  }

  private static void assertHolds(JsonNode written, JsonNode stored, String place) {
    if (stored.isValueNode()) {
      assertThat((Object) written).as(place).isEqualTo(stored);
    } else if (stored.isArray()) {
      assertThat(written.size()).as("the length of " + place).isEqualTo(stored.size());
      for (int i = 0; i < stored.size(); i++) {
        assertHolds(written.path(i), stored.get(i), place + "/" + i);
      }
    } else {
      stored.forEachEntry((key, value) -> assertHolds(written.path(key), value, place + "/" + key));
    }
  }
}
