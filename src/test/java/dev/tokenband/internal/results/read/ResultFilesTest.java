package dev.tokenband.internal.results.read;

import static dev.tokenband.internal.results.read.Records.figures;
import static dev.tokenband.internal.results.read.Records.fixture;
import static dev.tokenband.internal.results.read.Records.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Results;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.core.judge.SetupJudge;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.SweepRecord;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFilesTest {
  private static final String TABLE = "| model | test | t/s |\n| --- | --: | --: |\n";

  @TempDir Path folder;

  private ResultFile read(String text) {
    return ResultFiles.read(Records.save(folder, text));
  }

  @Test
  void llamaBenchTableBetweenLogLines() {
    assertThat(figures(fixture("llama-bench/b7423-progress.md")))
        .containsExactly(
            "0 1 - - 47627.36 -",
            "0 1 28988.33 28988.33 - -",
            "64 1 - - 36753.83 -",
            "64 1 29381.3 29381.3 - -");
  }

  @Test
  void llamaBenchJsonWithLogLinesInsideItsList() {
    assertThat(figures(fixture("llama-bench/b9222-progress.log")))
        .containsExactly("0 1 - - 198727.57 -", "0 1 19391.42 19391.42 - -");
  }

  @Test
  void aTestOfBothPrefillAndDecodeIsNeither() {
    ResultFile file = fixture("llama-bench/b5649-combined.csv");

    assertThat(figures(file))
        .containsExactly("0 1 - - 54199.9 -", "0 1 19131.6 19131.6 - -", "0 1 - - - -");
    assertThat(series(file, Metric.DECODE, 0, 1).median()).hasValue(19131.596387);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          | m | tg 128 | 7.5 ± 0.1 |             = 0 1 7.5 7.5 - -
          | m | tg64@pp512 | 7.5 ± 0.1 |         = 512 1 7.5 7.5 - -
          | m | **pp512** | **1,207.50** |       = 0 1 - - 1207.5 -
          | m | tg32 | 7,50 ± 0,10 |             = 0 1 7.5 7.5 - -
          | m | tg32 | 7.50 Â± 0.10 |            = 0 1 7.5 7.5 - -
          | m | tg32 | 7.50 ┬▒ 0.10 |            = 0 1 7.5 7.5 - -
          | m | tg32 | 7.50 +/- 0.10 | my best   = 0 1 7.5 7.5 - -
          > | m | tg32 | 7.50 |                  = 0 1 7.5 7.5 - -
          m | tg32 | 7.50                        = 0 1 7.5 7.5 - -
          | blk.(1|2).ffn | tg32 | 7.50 |        = 0 1 7.5 7.5 - -
          | m | tg32 | 0.00 ± 0.00 |             = 0 1 - - - -
          | m | tg32 | -nan ± -nan |             = 0 1 - - - -
          """)
  void pastedRows(String row, String expected) {
    assertThat(figures(read(TABLE + row))).containsExactly(expected);
  }

  @Test
  void unlikeRowsAreNeverBlended() {
    ResultFile file = fixture("llama-bench/b8646-flash-attention.jsonl");

    assertThat(series(file, Metric.DECODE, 0, 1).withheld())
        .startsWith("rows 2 and 4 measure unlike things")
        .contains("tg16, flash_attn=0", "tg16, flash_attn=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flash_attn=1", "row 4", "FLASH_ATTN=1", "fa=1"})
  void aSelectionLeavesOneFigure(String only) {
    ResultFile file = fixture("llama-bench/b8646-flash-attention.jsonl", only);

    assertThat(series(file, Metric.DECODE, 0, 1).median()).hasValue(22147.678605);
  }

  @Test
  void assertionsGateOnASelectionAndAreVoidWithout() {
    Path file = Records.FIXTURES.resolve("llama-bench/b8646-flash-attention.jsonl");

    TokenbandAssertions.assertThat(Results.read(file, "flash_attn=0"))
        .decodeAt(0)
        .isBetween(19877.0, 19878.0);
    assertThatThrownBy(() -> TokenbandAssertions.assertThat(Results.read(file)).decodeAt(0))
        .hasMessageStartingWith("VOID decode: rows 2 and 4");
  }

  @Test
  void aSelectionMatchesWholeWords() {
    assertThatThrownBy(() -> fixture("llama-bench/b9222-depth.json", "tg1"))
        .hasMessageContaining("no row holds \"tg1\"");
  }

  @Test
  void repeatsPoolAndSaySo() {
    Series pooled =
        series(
            read(TABLE + "| m | tg32 | 10 |\n| m | tg32 | 9 |\n| m | tg32 | 9.8 |"),
            Metric.DECODE,
            0,
            1);

    assertThat(pooled.median()).hasValue(9.8);
    assertThat(pooled.caveat()).contains("rows 1, 2 and 3 pooled, 10% apart");
  }

  @Test
  void vllmRunsAreJudgedOnlyWhereEveryRequestCompleted() {
    ResultFile file = fixture("vllm-bench-serve.jsonl");

    assertThat(figures(file))
        .containsExactly("200 4 300 80 - 80.5", "200 16 590 40 - 210", "- 64 - - - -");
    assertThat(series(file, Metric.TTFT_MS, 200, 4).percentile(99)).hasValue(241.5);
    assertThat(series(file, Metric.ITL_MS, 200, 4).count()).isEqualTo(59_400);
    assertThat(series(file, Metric.DECODE, 200, 16).withheld())
        .contains("10 of 600 requests failed");
    assertThat(series(file, Metric.DECODE, 0, 64).withheld()).contains("no request completed");
  }

  @ParameterizedTest
  @EnumSource(names = {"DECODE", "AGGREGATE_DECODE", "TTFT_MS", "TPOT_MS", "ITL_MS", "LATENCY_MS"})
  void aRunThatCompletedNothingIsNotHiddenByItsSoundRepeat(Metric metric) {
    String sound =
        """
        {"max_concurrency": 4, "duration": 200, "completed": 600, "failed": 0,
         "total_input_tokens": 120000, "total_output_tokens": 60000, "output_throughput": 300,
         "median_ttft_ms": 80, "median_tpot_ms": 12, "median_itl_ms": 12, "median_e2el_ms": 1300}
        """;
    String failed =
        """
        {"max_concurrency": %s, "completed": 0, "failed": 600, "output_throughput": 0}
        """;
    Path both = Records.save(folder, sound + failed.formatted(4));

    assertThat(series(ResultFiles.read(both), metric, 200, 4).withheld())
        .startsWith("row 2 may have run at this context too: no request completed");
    assertThat(Results.read(both, "row 1").percentile(metric, 200, 4, 50)).isPresent();

    ResultFile underMoreLoad = read(sound + failed.formatted(64));

    assertThat(series(underMoreLoad, metric, 200, 4).withheld()).isNull();
    assertThat(series(underMoreLoad, metric, 0, 64).withheld()).contains("no request completed");
  }

  @Test
  void llamaBenchyAddsThePromptToTheContextUnlessItOnlyFillsTheCache() {
    ResultFile file = fixture("llama-benchy.json");

    assertThat(figures(file))
        .containsExactly("512 1 60 60 1024 500", "4096 2 89 45 2000 4096", "4608 2 87 44 1600 640");
    assertThat(series(file, Metric.TTFT_MS, 4608, 2).caveat()).contains("4096 tokens were cached");
  }

  @Test
  void registrySweepInAnEnvelope() {
    ResultFile file = fixture("registry-sweep.json");

    assertThat(file.label()).isEqualTo("example");
    assertThat(figures(file))
        .containsExactly(
            "256 1 50.5 50.5 900.5 140", "256 4 150 37.5 900.5 560", "8192 1 - - 820.25 -");
    assertThat(series(file, Metric.PEAK_VRAM_MIB, 256, 4).median()).hasValue(7680);
  }

  @Test
  void registryRowsWithOtherLabelsAreUnlike() {
    String row =
        "{\"concurrency\": 1, \"context_tokens\": 9, \"decode_tok_s\": 5, \"label\": \"%s\"}";
    ResultFile file =
        read(
            "{\"recipe_id\": \"r\", \"rows\": [%s, %s]}"
                .formatted(row.formatted("code"), row.formatted("prose")));

    assertThat(series(file, Metric.DECODE, 9, 1).withheld()).contains("\"code\" and \"prose\"");
  }

  @Test
  void aFencedReceiptServesTheSetUpJudge() {
    ResultFile file = fixture("fenced-receipt.json");

    assertThat(series(file, Metric.DECODE, 2010, 1).median()).hasValue(31.5);
    assertThat(series(file, Metric.DECODE, 16010, 1).withheld()).contains("COUNT-UNVERIFIED");
    assertThat(file.fencesHeld()).containsExactly("netns");
    assertThat(file.facts().cudaArchs()).containsExactly(890);
    assertThat(
            SetupJudge.placement(new PlacementExpectation(Placement.HYBRID, 0), file.facts())
                .passed())
        .isTrue();
  }

  @Test
  void aDraftModeWithoutItsLogLineProvesNothing() {
    String unproven = Records.text("fenced-receipt.json").replace("fork_proof_lines", "other");

    assertThat(fixture("fenced-receipt.json").facts().draftState()).isEqualTo("refused");
    assertThat(read(unproven).facts().draftState()).isEqualTo("unknown");
  }

  @Test
  void aTuningSweepBecomesFlags() {
    List<SweepRecord.Row> rows = fixture("tuning-sweep.json").sweep().rows();

    assertThat(rows)
        .extracting(SweepRecord.Row::stage, SweepRecord.Row::status, SweepRecord.Row::value)
        .startsWith(
            tuple(1, "measured", 33.4), tuple(1, "measured", 40.25), tuple(2, "failed", null));
    assertThat(rows.get(4).flags())
        .isEqualTo(
            "-ngl 99 --cpu-moe -t 8 -tb 8 -ub 512 -b 2048 -ctk f16 -ctv f16 -fa on --no-mmap"
                + " --prio 0 --poll 50");
  }

  @Test
  void aSpreadsheetsTotalIsLeftOutWithAWarning() {
    ResultFile file = read("a,b,c,d,n_prompt,n_gen,avg_ts\n1,1,1,1,0,8,5.5\nTotal,,,,,,5.5\n");

    assertThat(figures(file)).containsExactly("0 1 5.5 5.5 - -");
    assertThat(file.warnings()).singleElement().asString().startsWith("Line 3 is left out");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 207,5|1207.5",
        "1.207,5|1207.5",
        "1'207.5|1207.5",
        "130,965|130.965",
        "1,2E+03|1200"
      })
  void numbersBetweenSemicolons(String saved, double expected) {
    ResultFile file = read("N Gen;N Depth;Avg TS\ntokens;tokens;t/s\n8;4.096;" + saved);

    assertThat(series(file, Metric.DECODE, 4096, 1).median()).hasValue(expected);
  }

  @ParameterizedTest
  @CsvSource({"7B, 40", "1.7B, 90", "qwen 1, 5"})
  void aDecimalPointPartsNoWords(String only, double expected) {
    Path file =
        Records.save(
            folder,
            TABLE + "| qwen 1.7B | tg32 | 90 |\n| qwen 7B | tg32 | 40 |\n| qwen 1 | tg32 | 5 |");

    assertThat(series(ResultFiles.read(file, List.of(only)), Metric.DECODE, 0, 1).median())
        .hasValue(expected);
  }

  @Test
  void aTableCopiedFromAWebPageHasTabs() {
    String table = Records.text("llama-bench/b7423-progress.md");
    String copied = table.replaceAll("(?m)^\\| *| *\\|$", "").replaceAll(" *\\| *", "\t");

    assertThat(copied).doesNotContain("|");
    assertThat(read(copied).rows()).isEqualTo(read(table).rows());
  }

  @ParameterizedTest
  @ValueSource(strings = {"timestamp", "Unnamed: 0", "run", "elapsed_s", "min_tps", "ram_used"})
  void aColumnThatIsNoSettingHidesNoRepeat(String column) {
    Path file = Records.save(folder, column + ",t,avg_tps\n1,4,26.9\n2,4,13.0");

    assertThat(ResultAudit.of(file).findings())
        .singleElement()
        .asString()
        .startsWith("rows 1 and 2");
  }

  @Test
  void aTuningRowFailsByItsStatusAndNotByAnErrorOfFalse() {
    ResultFile file = read("t,avg_tps,error,status\n2,9.5,False,ok\n4,3.1,False,OOM");

    assertThat(file.rows())
        .extracting(ResultFile.Row::note)
        .containsExactly(null, "it failed: OOM");
  }

  @Test
  void aRunThatStoppedEarlyIsAWarningToo() {
    String stopped = Records.text("fenced-receipt.json").replace("\"done\"", "\"runs\"");

    assertThat(read(stopped).warnings()).contains("The run stopped in phase runs.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-01-02T10:00:00.1234567Z ", "[2026-01-02T10:00:00.123Z] "})
  void aCiLogStampsEachLine(String stamp) {
    for (String name : List.of("llama-bench/b9222-depth.json", "llama-bench/b5649-combined.csv")) {
      assertThat(read(Records.text(name).replaceAll("(?m)^", stamp)).rows())
          .isEqualTo(fixture(name).rows());
    }
  }
}
