package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.PathLock;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Puts a build's results where people and CI systems look for them. */
public final class Publisher {
  static final String PAGE = "index.html";

  /** The files beside the page, by name. */
  static final Map<String, Function<ReportContent, String>> EXPORTS =
      Map.of(
          "summary.md", MarkdownSummary::of,
          "results.csv", CsvExport::of,
          "bencher.json", TrackerExports::bencher,
          "benchmark-bigger.json", content -> TrackerExports.actionBenchmark(content, true),
          "benchmark-smaller.json", content -> TrackerExports.actionBenchmark(content, false));

  private Publisher() {}

  /** Whether Tokenband wrote this file. A user's own results.csv has no report page beside it. */
  static boolean isExport(Path file) {
    return EXPORTS.containsKey(String.valueOf(file.getFileName()))
        && Files.exists(file.resolveSibling(PAGE));
  }

  /**
   * Deletes the page and the summaries, which would speak for a run that never gets to write its
   * own.
   */
  public static void withdraw(Settings settings) {
    Path page = settings.output().resolve(PAGE);
    if (Files.exists(page)) {
      EXPORTS.keySet().forEach(name -> Disk.deleteTree(page.resolveSibling(name)));
      Disk.deleteTree(page);
    }
  }

  /**
   * Keeps a copy of a finished test's receipt in the history, if there is one.
   *
   * @return lines to print in the test's own output: attachment markers for Jenkins or GitLab
   */
  public static List<String> afterTest(Settings settings, Path receiptFile, TestReceipt receipt) {
    if (settings.history() != null) {
      History.keep(settings.history(), ReportedTest.of(receiptFile, receipt));
    }
    return Attachments.markers(receiptFile, System.getenv());
  }

  /** Puts a test's changed receipt in place of the copy that the history has of it. */
  public static void amend(Settings settings, Path receiptFile, TestReceipt old, TestReceipt now) {
    if (settings.history() != null) {
      History.keep(settings.history(), ReportedTest.of(receiptFile, now));
      History.remove(settings.history(), ReportedTest.of(receiptFile, old));
    }
  }

  /**
   * Writes the page and the summaries for all tests of this build so far, and says where the page
   * is. Each fork calls it as it ends, so the last one leaves them complete.
   */
  public static void afterRun(Settings settings, Progress console) {
    afterRun(settings, BuildStart.find(), System.getenv(), console);
  }

  static void afterRun(
      Settings settings, Instant buildStart, Map<String, String> environment, Progress console) {
    Path output = settings.output();
    // Read under the lock too, or a fork with an older view could overwrite a newer report.
    try (PathLock unused = PathLock.acquire(output.resolve(".report.lock"), () -> {})) {
      ReportContent content =
          ReportSources.ofBuild(output, buildStart, settings.history(), console);
      Path page = output.resolve(PAGE);
      HtmlPage.write(content, page);
      EXPORTS.forEach((name, export) -> writeExport(output.resolve(name), export.apply(content)));
      // Terminals and IDEs make a link of a URI.
      console.say("Tokenband: " + content.headline() + ". Report: " + page.toUri());
      String stepSummary = environment.getOrDefault("GITHUB_STEP_SUMMARY", "");
      if (!stepSummary.isEmpty()) {
        addStepSummary(stepSummary, output + " " + buildStart, content, console);
      }
    }
  }

  /** A container may inherit the variable without the file, which is no reason for a red build. */
  private static void addStepSummary(
      String file, String owner, ReportContent content, Progress console) {
    try {
      StepSummary.put(
          UserPaths.of("GITHUB_STEP_SUMMARY", file), owner, MarkdownSummary.of(content));
    } catch (TokenbandException e) {
      console.say("Tokenband: GITHUB_STEP_SUMMARY has no summary. " + e.getMessage());
    }
  }

  /**
   * As {@link #afterRun}, but a report that cannot be written only gets a line: tests have their
   * own outcomes.
   */
  public static void afterRunOrSay(Settings settings, Progress output) {
    try {
      afterRun(settings, output);
    } catch (TokenbandException unwritable) {
      output.say("Tokenband: no report. " + unwritable.getMessage());
    }
  }

  /** github-action-benchmark fails on an empty list, while a step can test for a missing file. */
  private static void writeExport(Path file, String text) {
    if (text.replaceAll("\\s", "").equals("[]")) {
      Disk.deleteTree(file);
    } else {
      Disk.replace(file, text);
    }
  }
}
