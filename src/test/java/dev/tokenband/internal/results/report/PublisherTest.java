package dev.tokenband.internal.results.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublisherTest {
  private static final Instant BUILD_START = Instant.parse("2026-03-02T09:59:00Z");

  @TempDir Path folder;
  private final List<String> console = new CopyOnWriteArrayList<>();
  private Settings settings;
  private Path stepSummary;

  @BeforeEach
  void configure() {
    settings =
        Settings.from(
            Map.of(
                Settings.OUTPUT, folder.resolve("out").toString(),
                Settings.HISTORY, folder.resolve("history").toString()));
    stepSummary = folder.resolve("step-summary");
  }

  private Path finish(ReceiptBuilder builder) {
    TestReceipt receipt = builder.build();
    Path file = SampleReceipts.write(receipt, settings.output());
    Publisher.afterTest(settings, file, receipt);
    return file;
  }

  private Path endFork(Instant buildStart) {
    Publisher.afterRun(
        settings, buildStart, Map.of("GITHUB_STEP_SUMMARY", stepSummary.toString()), console::add);
    return settings.output().resolve(Publisher.PAGE);
  }

  @Test
  void theLastForkLeavesEverythingCompleteAndNothingTwice() throws IOException {
    Files.writeString(stepSummary, "before é");
    finish(SampleReceipts.pass());
    endFork(BUILD_START);
    Disk.append(stepSummary, "between é\n");
    finish(SampleReceipts.regression());

    assertThat(endFork(BUILD_START)).content(UTF_8).contains("1 of 2 tests did not pass");
    assertThat(stepSummary)
        .content(UTF_8)
        .startsWith("before é\n")
        .endsWith("between é\n")
        .containsOnlyOnce("Tokenband:")
        .containsOnlyOnce("SpeedTest.decodeHoldsAtDepth")
        .contains(Files.readString(settings.output().resolve("summary.md")));
    assertThat(Publisher.EXPORTS.keySet())
        .allMatch(name -> Files.exists(settings.output().resolve(name)));
  }

  @Test
  void forksThatEndTogetherLoseNoTest() {
    List<CompletableFuture<Void>> forks =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> {
                          finish(SampleReceipts.pass().method("fork" + i));
                          endFork(BUILD_START);
                        },
                        job -> new Thread(job).start()))
            .toList();
    forks.forEach(CompletableFuture::join);

    assertThat(stepSummary)
        .content(UTF_8)
        .containsOnlyOnce("Tokenband:")
        .contains("6 tests passed");
    assertThat(settings.output().resolve(Publisher.PAGE)).content(UTF_8).contains("6 tests passed");
  }

  @Test
  void anEarlierBuildsReceiptIsListedButNotCounted() throws IOException {
    finish(SampleReceipts.regression().started(BUILD_START.minusSeconds(60)));
    finish(SampleReceipts.pass());

    assertThat(Files.readString(endFork(BUILD_START)))
        .containsSubsequence("1 test passed", "left by earlier builds", "SpeedTest.decodeAt4K");
    for (String export : Publisher.EXPORTS.keySet()) {
      assertThat(settings.output().resolve(export)).content(UTF_8).doesNotContain("decodeAt4K");
    }
  }

  @Test
  void aSecondBuildInOneStepAddsItsOwnSummary() {
    finish(SampleReceipts.regression());
    endFork(BUILD_START);
    Instant later = BUILD_START.plusSeconds(3600);
    finish(SampleReceipts.pass().started(later));
    endFork(later);

    assertThat(stepSummary)
        .content(UTF_8)
        .containsSubsequence("1 of 1 test did not pass", "1 test passed");
  }

  @Test
  void anUnreadableReceiptOfThisBuildIsNamedAndNotGreen() throws IOException {
    finish(SampleReceipts.pass());
    Path broken = finish(SampleReceipts.regression());
    Files.writeString(broken, "{\"schema_version\": 1, \"runs\": [");
    Files.setLastModifiedTime(broken, FileTime.from(BUILD_START.plusSeconds(1)));

    assertThat(Files.readString(endFork(BUILD_START)))
        .contains("<header class=\"void\">", "1 receipt unreadable", "SpeedTest-decodeAt4K");

    Files.setLastModifiedTime(broken, FileTime.from(BUILD_START.minusSeconds(60)));
    assertThat(Files.readString(endFork(BUILD_START))).contains("<header class=\"good\">");
  }

  @Test
  void theHistoryKeepsEveryRunAndFeedsTheTrend() throws IOException {
    finish(Pages.nightly(0, 8646, 44));
    finish(Pages.nightly(1, 8646, 45));
    Path latest = finish(Pages.nightly(2, 9222, 25));

    List<Path> copies = ReportSources.filesIn(settings.history());
    assertThat(copies).hasSize(3);
    assertThat(copies.get(2)).hasSameBinaryContentAs(latest);
    assertThat(Files.readString(endFork(BUILD_START)))
        .contains("1 of 1 test did not pass", "3 runs on 1 machine", ">b8646<", ">b9222<");
  }

  @Test
  void markersSuitTheSystemThatReadsThem() throws IOException {
    Path receipt = finish(SampleReceipts.regression());
    Path log = Files.createFile(receipt.resolveSibling("server.log"));

    assertThat(Attachments.markers(receipt, Map.of())).isEmpty();
    assertThat(Attachments.markers(receipt, Map.of("JENKINS_URL", "set")))
        .containsExactly("[[ATTACHMENT|" + receipt + "]]", "[[ATTACHMENT|" + log + "]]");
    assertThat(Attachments.markers(receipt, Map.of("CI_PROJECT_DIR", folder.toString())))
        .containsExactly("[[ATTACHMENT|out/SpeedTest-decodeAt4K/receipt.json]]");
    assertThat(Attachments.markers(receipt, Map.of("CI_PROJECT_DIR", folder + "-other"))).isEmpty();
  }

  @Test
  void theConsoleSaysWhereThePageIs() {
    finish(SampleReceipts.regression());
    Path page = endFork(BUILD_START);

    assertThat(console)
        .containsExactly("Tokenband: 1 of 1 test did not pass. Report: " + page.toUri());
  }

  @Test
  void aStepSummaryOutOfReachIsOnlyAWarning() {
    stepSummary = finish(SampleReceipts.pass()).resolve("below-a-file");

    assertThat(endFork(BUILD_START)).exists();
    assertThat(console.get(1)).contains("GITHUB_STEP_SUMMARY has no summary", "Cannot");
  }

  @Test
  void damagedFilesInTheHistoryGetOneWarningAndOurOwnLogsNone(@TempDir Path root)
      throws IOException {
    Path history = root.resolve("history");
    TestReceipt receipt = SampleReceipts.pass().build();
    Path file = SampleReceipts.write(receipt, root.resolve("out"));
    History.keep(history, ReportedTest.of(file, receipt));
    Path copies = History.foldersOf(history, receipt).findFirst().orElseThrow();
    Files.writeString(copies.resolve("20260101T000000Z-0123456789ab.json"), "{");
    Files.writeString(copies.resolve("20260102T000000Z-0123456789ab.json"), "");
    Files.writeString(root.resolve("out/shared-server-1.log"), "listening");
    List<String> said = new ArrayList<>();

    ReportSources.ofBuild(root.resolve("out"), Instant.EPOCH, history, said::add);
    ReportSources.named(List.of(root.resolve("out")), said::add);

    assertThat(said).singleElement().asString().contains("lack 2 files");
  }
}
