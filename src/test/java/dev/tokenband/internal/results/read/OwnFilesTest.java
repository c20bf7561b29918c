package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.receipt.ReceiptRows;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.results.write.TuningKeys;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OwnFilesTest {
  @TempDir Path folder;

  private Path write(SweepRecord sweep) {
    Path file = folder.resolve(SweepFile.FILE_NAME);
    new SweepFile(sweep, 512, 12288.0).write(file);
    return file;
  }

  @ParameterizedTest
  @EnumSource(Metric.class)
  void everyMetricOfAReceiptReachesItsRow(Metric metric) {
    Series series = Series.of(new Cell(metric, 64, 2), List.of(7.0));

    assertThat(ReceiptRows.row(List.of(series)).figures()).containsExactly(Map.entry(metric, 7.0));
  }

  @Test
  void everyKindOfReceiptReadsBackWhole() {
    assertThat(SampleReceipts.all())
        .allSatisfy(
            receipt -> {
              Path file = SampleReceipts.write(receipt, folder);
              assertThat(ResultFiles.read(file)).isEqualTo(ResultFiles.of(file, receipt));
            });
  }

  @Test
  void aVersionOneReceiptOpensWhole() throws IOException {
    TestReceipt receipt = Records.fixture("version-1/receipt.json").receipt();

    assertHolds(Json.pretty(receipt), Records.text("version-1/receipt.json"));
  }

  @Test
  void aVersionOneSweepOpensWhole() throws IOException {
    SweepRecord sweep = Records.fixture("version-1/sweep.json").sweep();

    assertHolds(Files.readString(write(sweep)), Records.text("version-1/sweep.json"));
  }

  /** Keys that were added since may stand beside the old ones. */
  private static void assertHolds(String written, String stored) throws IOException {
    assertHolds(Json.MAPPER.readTree(written), Json.MAPPER.readTree(stored), "");
  }

  private static void assertHolds(JsonNode written, JsonNode stored, String place) {
    stored.forEachEntry((key, value) -> assertHolds(written.path(key), value, place + "." + key));
    for (int i = 0; stored.isArray() && i < stored.size(); i++) {
      assertHolds(written.path(i), stored.get(i), place + "." + i);
    }
    if (stored.isValueNode()) {
      assertThat((Object) written).as(place).isEqualTo(stored);
    }
  }

  @Test
  void aSweepReadsBackWholeAndStandsForItsWinner() {
    SweepRecord sweep = finished(Metric.DECODE, null);

    ResultFile file = ResultFiles.read(write(sweep));

    assertThat(file.sweep()).isEqualTo(sweep);
    assertThat(Records.figures(file))
        .containsExactly("512 1 30 30 - -", "512 1 42 42 - -", "512 1 - - - -", "512 1 40 40 - -");
    assertThat(file.series())
        .singleElement()
        .satisfies(winner -> assertThat(winner.median()).hasValue(40));
  }

  @Test
  void aVoidSweepHasNothingToJudge() {
    Path file = write(finished(Metric.DECODE, 4));

    assertThat(ResultFiles.read(file).series().get(0).withheld()).contains("VOID from row 4");
    assertThat(ResultFiles.read(file, List.of("row 4")).series())
        .allMatch(s -> s.withheld() != null);
    assertThat(ResultAudit.of(file).findings()).contains("The sweep is VOID from row 4 on.");
  }

  @Test
  void aChangeThatTheSweepWaitedOutIsOnlyANote() {
    List<SweepRecord.Row> rows =
        List.of(
            row(1, "start", "-t 2", "measured", 30.0),
            row(2, "candidate", "-t 8", "void", 20.0),
            row(3, "control", "-t 2", "changed", 15.0),
            row(4, "candidate", "-t 8", "won", 42.0));

    ResultAudit audit =
        ResultAudit.of(write(new SweepRecord(Metric.DECODE, rows, "-t 8", 0.4, 0.3, 0.5, null)));

    assertThat(audit.findings()).isEmpty();
    assertThat(audit.notes()).containsExactly("row 2: void", "row 3: changed");
  }

  @Test
  void millisecondsAreNoTokensASecond() throws IOException {
    Path file = write(finished(Metric.TTFT_MS, null));

    assertThat(Json.MAPPER.readTree(file.toFile()).at("/0/avg_tps").isNull()).isTrue();
    assertThat(Records.figures(ResultFiles.read(file))).startsWith("512 1 - - - 30");
  }

  @Test
  void aSweepHasTheKeysOfATuningSweep() throws IOException {
    JsonNode ours = Json.MAPPER.readTree(write(finished(Metric.DECODE, null)).toFile()).get(1);
    JsonNode theirs = Json.MAPPER.readTree(Records.text("tuning-sweep.json")).get(0);

    assertThat(theirs.fieldNames()).toIterable().allMatch(ours::has);
    assertThat(
            Stream.of("t", "avg_tps", "best_tps", "vram_used", "vram_total")
                .map(key -> ours.get(key).asDouble()))
        .containsExactly(8.0, 42.0, 43.0, 900.0, 12288.0);
  }

  @ParameterizedTest
  @CsvSource({
    "--n-gpu-layers -1, ngl, -1",
    "-t 2 --threads=6, t, 6",
    "-fa -t 2, fa, '\"on\"'",
    "--flash-attn off, fa, '\"off\"'",
    "-cmoe, cpu_moe, true",
    "--no-mmap, mmap, false",
    "--load-mode none, mmap, false",
    "-lm mmap+mlock, mmap, true",
    "-lm mmap+mlock, mlock, true",
    "-lm auto, mmap, null",
    "--prio-batch 2, prio, null"
  })
  void flagsBecomeKeys(String flags, String key, String expected) {
    assertThat(TuningKeys.of(flags).get(key).toString()).isEqualTo(expected);
  }

  private static SweepRecord finished(Metric metric, Integer voidFromRow) {
    List<SweepRecord.Row> rows =
        List.of(
            row(1, "start", "-t 2", "measured", 30.0),
            row(2, "candidate", "-t 8", "won", 42.0),
            row(3, "candidate", "-t x", "failed", null),
            row(4, "confirmation", "-t 8", "measured", 40.0));
    return new SweepRecord(metric, rows, "-t 8", 0.33, 0.3, 0.36, voidFromRow);
  }

  private static SweepRecord.Row row(
      int row, String role, String flags, String status, Double mean) {
    List<Double> samples = mean == null ? List.of() : List.of(mean - 1, mean, mean + 1);
    return new SweepRecord.Row(
        row, 1, role, flags, flags, status, mean, samples, 100.0, 900.0, null);
  }

  @ParameterizedTest
  @CsvSource({
    "withheld (UNDERFILLED): few, withheld (UNDERFILLED): few",
    "no sensor, withheld: no sensor"
  })
  void aRowSaysWithheldOnce(String why, String note) {
    Series series = Series.withheld(new Cell(Metric.DECODE, 64, 2), why);

    assertThat(ReceiptRows.row(List.of(series)).note()).isEqualTo(note);
  }
}
