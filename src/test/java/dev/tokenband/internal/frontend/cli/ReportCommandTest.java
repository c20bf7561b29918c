package dev.tokenband.internal.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  @TempDir Path folder;

  private CommandRun report(Object... args) {
    return CommandRun.of(
        new ReportCommand(), Stream.concat(Stream.of(args), Stream.of("-o", page())).toArray());
  }

  private Path page() {
    return folder.resolve("page.html");
  }

  private Path write(ReceiptBuilder receipt, String subfolder) {
    return SampleReceipts.write(receipt.build(), folder.resolve(subfolder));
  }

  @Test
  void mergesTheReceiptsOfSeveralMachines() {
    write(SampleReceipts.pass().machine("small"), "a");
    write(SampleReceipts.pass().machine("large"), "b");
    Path twice = write(SampleReceipts.regression().machine("large"), "b");
    Path summary = folder.resolve("merged.md");
    Path csv = folder.resolve("merged.csv");

    CommandRun run = report(folder, twice, "--markdown", summary, "--csv", csv);

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("1 of 3 tests did not pass");
    assertThat(page()).content(UTF_8).contains("2 runs on 2 machines");
    assertThat(summary).content(UTF_8).contains("on ` small `");
    assertThat(csv).content(UTF_8).contains("24.100");
  }

  @Test
  void aLaterPassOnTheSameKindOfMachineHidesNoFailure() {
    write(SampleReceipts.regression().method("same"), "a");
    write(SampleReceipts.pass().method("same").started(Instant.parse("2026-03-02T11:00:00Z")), "b");

    assertThat(report(folder).out()).contains("1 of 2 tests did not pass");
  }

  @Test
  void aHistoryShowsItsLatestRunAndTheTrend() {
    Settings settings = Settings.from(Map.of(Settings.HISTORY, folder.toString()));
    TestReceipt old = SampleReceipts.regression().method("same").started(Instant.EPOCH).build();
    for (TestReceipt receipt : List.of(old, SampleReceipts.pass().method("same").build())) {
      Publisher.afterTest(settings, folder.resolve("receipt.json"), receipt);
    }

    assertThat(report(folder).out()).contains("1 test passed");
    assertThat(page()).content(UTF_8).contains("2 runs on 1 machine");
  }

  @Test
  void otherToolsFilesAreShownOnceAndOurOwnAreNotRepeated() throws IOException {
    Path receipt = write(SampleReceipts.pass(), "out");
    Disk.replace(
        receipt.resolveSibling(RegistryRecord.FILE_NAME),
        Json.pretty(RegistryRecord.of(SampleReceipts.pass().build())));
    Path bench = receipt.resolveSibling("bench.md");
    Disk.replace(
        bench,
        """
    | model   | backend | threads | test  | t/s          |
    | ------- | ------- | ------: | ----: | -----------: |
    | <i>tiny | CPU     |       2 | tg128 | 21.50 ± 0.10 |
    | <i>tiny | CPU     |       4 | tg128 | 38.25 ± 0.20 |
    """);
    Path csv = folder.resolve("all.csv");

    assertThat(report(folder, bench, "--csv", csv).err()).isEmpty();
    assertThat(Files.readString(page()))
        .containsOnlyOnce("class=\"card file\"")
        .contains("<b>38.25</b>")
        .doesNotContain("<i>tiny");
    assertThat(csv).content(UTF_8).contains("21.500", "38.250");
  }

  @Test
  void onlyStrangeFilesOfAFolderAreMentioned() {
    Path receipt = write(SampleReceipts.pass(), "out");
    Disk.replace(receipt.resolveSibling("inner-rows.jsonl"), "{}");
    Disk.replace(folder.resolve("out/summary.md"), "ours");
    Disk.replace(folder.resolve("out/index.html"), "ours");
    Disk.replace(folder.resolve("notes.json"), "{}");

    CommandRun run = report(folder);

    assertThat(run.exitCode()).isZero();
    assertThat(run.err()).hasLineCount(1).contains("Skipped", "notes.json");
  }

  @Test
  void aBrokenReceiptInAFolderStillGivesAPageButNoSuccess() {
    write(SampleReceipts.pass(), "a");
    Disk.replace(folder.resolve("b/receipt.json"), "{\"schema_version\": 1, \"runs\":");

    CommandRun run = report(folder);

    assertThat(run.exitCode()).isEqualTo(Main.WRONG_USE);
    assertThat(run.err()).contains("b/receipt.json");
    assertThat(page()).content(UTF_8).contains("1 test passed; 1 receipt unreadable");
  }

  @Test
  void wrongInputWritesNothing() {
    assertThat(report(folder).err()).contains("no receipt or result file");
    assertThat(report(folder.resolve("absent.json")).exitCode()).isEqualTo(Main.WRONG_USE);
    assertThat(page()).doesNotExist();
  }

  @Test
  void neverWritesOverAnInput() throws IOException {
    Path receipt = write(SampleReceipts.pass(), "a");
    String before = Files.readString(receipt);

    assertThat(report(folder, "--csv", receipt).err()).contains("is an input");
    assertThat(receipt).hasContent(before);
  }

  /** As when --csv is taken for a switch, and swallows the first of several receipts. */
  @Test
  void neverWritesOverAResultThatIsNoInput() throws IOException {
    Path failed = write(SampleReceipts.regression(), "a");
    String before = Files.readString(failed);

    CommandRun run = report("--csv", failed, write(SampleReceipts.pass(), "b"));

    assertThat(run.exitCode()).isEqualTo(Main.WRONG_USE);
    assertThat(run.err()).contains("would replace a result file");
    assertThat(failed).hasContent(before);
  }

  @Test
  void replacesItsOwnOutputs() {
    Path receipt = write(SampleReceipts.pass(), "a");
    Object[] args = {
      receipt, "--csv", folder.resolve("all.csv"), "--markdown", folder.resolve("all.md")
    };

    assertThat(report(args).exitCode()).isZero();
    assertThat(report(args).exitCode()).isZero();
  }

  @Test
  void aDamagedCopyBesideAReceiptIsMentioned() {
    Path receipt = write(SampleReceipts.pass(), "out");
    Disk.replace(receipt.resolveSibling("gpu-b.json"), "{\"schema_version\": 1, \"runs\":");

    assertThat(report(folder).err()).contains("Skipped", "gpu-b.json");
  }

  @Test
  void aUsersFileMayHaveTheNameOfOneOfOurs() {
    Disk.replace(folder.resolve("results.csv"), "n_gen,avg_ts\n8,5.5");

    assertThat(report(folder).out()).contains("1 result file");
  }

  @Test
  void oneOutputDoesNotReplaceAnother() {
    write(SampleReceipts.pass(), "a");

    assertThat(report(folder, "--csv", page()).err()).contains("another output");
    assertThat(page()).doesNotExist();
  }
}
