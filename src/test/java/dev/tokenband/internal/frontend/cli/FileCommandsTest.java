package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileCommandsTest {
  private static final String RECORDS = "fixtures/records/";
  private static final String TWO_SET_UPS = RECORDS + "llama-bench/b8646-flash-attention.jsonl";

  @TempDir Path folder;

  private static String words(CommandRun run) {
    return run.out().replaceAll(" +", " ");
  }

  @Test
  void showPrintsATable() {
    CommandRun run = CommandRun.of(new ShowCommand(), RECORDS + "registry-sweep.json");

    assertThat(run.exitCode()).isZero();
    assertThat(words(run))
        .startsWith("registry-sweep: example")
        .contains(
            "decode tok/s aggregate decode tok/s prefill tok/s TTFT ms peak VRAM MiB note",
            "2 validated 256 4 37.50 150.00 900.50 560.00 7680.00",
            "3 observed 8192 1 - - 820.25 - -");
  }

  @Test
  void showPrintsJsonWithNullForTheUnknown() throws IOException {
    JsonNode json =
        Json.MAPPER.readTree(
            CommandRun.of(new ShowCommand(), RECORDS + "registry-sweep.json", "--json").out());

    assertThat(json.get("kind").asText()).isEqualTo("registry-sweep");
    assertThat(json.at("/rows/2").toString())
        .contains(
            "\"context_tokens\":8192,\"concurrency\":1,\"decode_tok_s\":null,"
                + "\"decode_tok_s_per_stream\":null,\"prefill_tok_s\":820.25,\"ttft_ms\":null");
    assertThat(json.at("/rows/1/figures/PEAK_VRAM_MIB").asDouble()).isEqualTo(7680);
  }

  @Test
  void aLabelCannotSteerTheTerminal() {
    Path file = folder.resolve("x.json");
    Disk.replace(file, "{\"avg_tps\": 0, \"label\": \"a\\u001b[2J\", \"error\": \"b\\u001b[2J\"}");

    assertThat(
            CommandRun.of(new ShowCommand(), file).out()
                + CommandRun.of(new AuditCommand(), file).out())
        .contains("a [2J", "b [2J")
        .doesNotContain("\u001b");
  }

  @ParameterizedTest
  @CsvSource({
    "registry-sweep.json, 0, 'no findings, 1 note'",
    "tuning-sweep.json, 1, FINDING rows 2 and 4",
    "fenced-receipt.json, 1, FINDING rows 3 and 4: withheld",
    "README.md, 2, no known results"
  })
  void auditExitsByWhatItFinds(String name, int exitCode, String text) {
    CommandRun run = CommandRun.of(new AuditCommand(), RECORDS + name);

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(exitCode == 2 ? run.err() : run.out()).contains(text);
  }

  @Test
  void compareTwoReceipts() {
    Path before = SampleReceipts.write(SampleReceipts.pass().serverBuild(8646).build(), folder);
    Path after =
        SampleReceipts.write(SampleReceipts.regression().serverBuild(9222).build(), folder);

    CommandRun run = CommandRun.of(new CompareCommand(), before, after);

    assertThat(run.exitCode()).isZero();
    assertThat(words(run))
        .contains("decode at 4096 median 44.20 24.10 tok/s -45.5% slower", "ms +83.4% slower")
        .contains("decode at 512 median 51.30 - tok/s -", "build: release 8646")
        .doesNotContain("Warning");
  }

  @Test
  void compareTwoSetUpsOfOneFile() {
    CommandRun run =
        CommandRun.of(
            new CompareCommand(),
            TWO_SET_UPS,
            TWO_SET_UPS,
            "--only-a=flash_attn=0",
            "--only-b=flash_attn=1");

    assertThat(words(run)).contains("19877.64 22147.68 tok/s +11.4% faster", "flash_attn: 0 -> 1");
  }

  @Test
  void compareFacesRowsOfTheSameLabel() {
    assertThat(words(CommandRun.of(new CompareCommand(), TWO_SET_UPS, TWO_SET_UPS)))
        .contains("tg16, flash_attn=0 19877.64 19877.64", "tg16, flash_attn=1 22147.68 22147.68");
  }

  @Test
  void compareWarnsOfAnotherTool() {
    assertThat(
            CommandRun.of(new CompareCommand(), TWO_SET_UPS, RECORDS + "llama-benchy.json").out())
        .contains(
            "Warning: Unlike measurements", "without sampling or HTTP", "no figure in common");
  }

  @Test
  void compareWarnsOfAnotherWorkloadOrMachine() {
    Path a = folder.resolve("a.md");
    Path b = folder.resolve("b.md");
    Disk.replace(a, "| model | test | t/s |\n| m | tg32 | 5 |");
    Disk.replace(b, "| model | test | t/s |\n| m | tg512 | 4 |");
    Path here = SampleReceipts.write(SampleReceipts.pass().machine("here").build(), folder);
    Path there = SampleReceipts.write(SampleReceipts.regression().machine("there").build(), folder);

    assertThat(CommandRun.of(new CompareCommand(), a, b).out())
        .contains("Unlike measurements: test: tg32 -> tg512");
    assertThat(CommandRun.of(new CompareCommand(), here, there).out())
        .contains("Unlike measurements: machine: here -> there");
  }

  @Test
  void showSaysHowATestEndedAndWhichFlagsWon() {
    assertThat(show(SampleReceipts.regression()))
        .contains("Outcome: REGRESSION\n  REGRESSION decode at 4096: 24.10 tok/s");
    assertThat(show(SampleReceipts.error())).contains("Outcome: ERROR", "out of memory");
    assertThat(show(SampleReceipts.comparison())).contains("7.9% slower than release 8646");
    assertThat(show(SampleReceipts.sweep())).contains("Winner: -t 8 --n-cpu-moe 30");
  }

  private String show(ReceiptBuilder receipt) {
    return CommandRun.of(new ShowCommand(), SampleReceipts.write(receipt.build(), folder)).out();
  }

  private String compare(String a, String b) {
    Disk.replace(folder.resolve("a"), a);
    Disk.replace(folder.resolve("b"), b);
    return CommandRun.of(new CompareCommand(), folder.resolve("a"), folder.resolve("b")).out();
  }

  @Test
  void compareNamesAColumnThatOnlyOneTableHas() {
    assertThat(compare("| test | t/s |\n| tg32 | 5 |", "| fa | test | t/s |\n| 1 | tg32 | 6 |"))
        .contains("only B states flash_attn=1");
  }

  @Test
  void compareAsksForASelectionWhereLabelsDiffer() {
    String one = "| model | test | t/s |\n| m | tg32 | 5 |\n";

    assertThat(compare(one, one + "| n | tg32 | 6 |")).contains("--only-b");
  }

  @Test
  void compareWarnsOfAnotherOutputLength() {
    String run = "{\"completed\": 10, \"total_output_tokens\": %s, \"output_throughput\": 5}";

    assertThat(compare(run.formatted(1280), run.formatted(10_000)))
        .contains("Unlike measurements: output_length: about 128 -> about 1024");
    assertThat(compare(run.formatted(1280), run.formatted(1190))).doesNotContain("Unlike");
  }

  private String compareReceipts(Series a, Series b) {
    return compare(
        Json.pretty(new ReceiptBuilder("a").series(a).build()),
        Json.pretty(new ReceiptBuilder("b").series(b).build()));
  }

  @Test
  void compareWarnsOfAnotherScenarioOrAnswerLength() {
    String prompts = Json.pretty(SampleReceipts.concurrency().work(new Work("prompts", 8)).build());
    String chats = Json.pretty(SampleReceipts.concurrency().work(new Work("chats", 128)).build());

    assertThat(compare(prompts, chats))
        .contains("measurements: scenario: prompts -> chats", "output tokens: 8 -> 128");
    assertThat(compare(chats, chats)).doesNotContain("Unlike");
  }

  @Test
  void compareWarnsOfAnotherArrivalRate() {
    Series light = Series.of(new Cell(Metric.TTFT_MS, 512, 0, 2.0), List.of(100.0));
    Series heavy = Series.of(new Cell(Metric.TTFT_MS, 512, 0, 8.0), List.of(400.0));

    assertThat(compareReceipts(heavy, light)).contains("Unlike measurements: request_rate: 8 -> 2");
    assertThat(compareReceipts(light, light)).doesNotContain("Unlike");
  }

  @ParameterizedTest
  @CsvSource({"PEAK_RSS_MIB, 0.9, +12.5% more", "CACHE_HIT_RATE, 0.4, -50.0% less"})
  void compareCallsOnlySpeedsFasterOrSlower(Metric metric, double after, String change) {
    Cell cell = new Cell(metric, 512, 1);

    assertThat(compareReceipts(Series.of(cell, List.of(0.8)), Series.of(cell, List.of(after))))
        .contains(change);
  }

  @Test
  void answersThatWereNotStreamedAreAFinding() {
    CommandRun run =
        CommandRun.of(new AuditCommand(), Shared.file("faults/sglang-console-zero-tpot.md"));

    assertThat(run.out()).contains("FINDING", "were not streamed");
    assertThat(run.exitCode()).isEqualTo(1);
  }
}
