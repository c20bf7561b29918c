package dev.tokenband.internal.results.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reports on made-up receipts, for the tests of this package. */
final class Pages {
  /** Breaks out of HTML, an attribute, a template, Markdown and a spreadsheet cell. */
  static final String HOSTILE =
      "=1+1 </title></style><img src=x onerror=alert(1)>\"'&amp; {{id}} `` \\| [a](b) @all";

  private Pages() {}

  static ReportContent findings(ReceiptBuilder... receipts) {
    List<ReportedTest> tests =
        Stream.of(receipts).map(r -> ReportedTest.of(Path.of("receipt.json"), r.build())).toList();
    return new ReportContent(tests, List.of(), List.of(), List.of(), List.of());
  }

  static String html(ReportContent findings, Path folder) throws IOException {
    HtmlPage.write(findings, folder.resolve("page.html"));
    return Files.readString(folder.resolve("page.html"));
  }

  /** A failed test with the text in every place that a user or a server can fill. */
  static ReceiptBuilder hostile(String text) {
    Setup usual = ReceiptBuilder.setup(9222);
    ObjectNode facts = Json.MAPPER.valueToTree(usual.facts());
    facts.putObject("proof").putArray(text).add(text);
    Setup setup =
        new Setup(
            text,
            new Setup.Build(text, text, text, text, Map.of(text, text)),
            new Setup.Model(text, text, 1L, text, text),
            List.of(text),
            List.of(text),
            Map.of(text, text),
            Json.MAPPER.convertValue(facts, ServerFacts.class),
            false,
            List.of(text));
    Comparison.Change change =
        new Comparison.Change(SampleReceipts.DECODE_4K, Outcome.PASS, 0, -0.1, 0.1, List.of());
    SweepRecord.Row row =
        new SweepRecord.Row(1, 1, text, text, text, text, 1.0, List.of(), null, null, text);
    return SampleReceipts.regression()
        .method(text)
        .label(text)
        .machine(text)
        .setup(setup)
        .warning(text)
        .error(text + "\n" + text)
        .withheld(512, text)
        .verdict(Verdict.of(Outcome.VOID, text, text).warnedBy(text).followedBy(List.of(text)))
        .comparison(
            new Comparison(text, setup, text, 0.05, 1, 1, 1, List.of(change), 1, List.of(text)))
        .sweep(new SweepRecord(Metric.DECODE, List.of(row), text, null, null, null, null));
  }

  /** A nightly run of one test, whose band is 31-59. */
  static ReceiptBuilder nightly(int day, int build, double rate) {
    Outcome outcome = rate < 31 ? Outcome.REGRESSION : Outcome.PASS;
    Cell cell = SampleReceipts.DECODE_4K;
    return new ReceiptBuilder("nightly")
        .started(Instant.parse("2026-03-01T02:00:00Z").plus(Duration.ofDays(day)))
        .serverBuild(build)
        .decode(4096, rate)
        .verdict(
            Verdict.of(outcome, cell.describe(), rate + " tok/s")
                .with(new Verdict.BandFigures(cell, 50, rate, null, 31.0, 59.0, null)));
  }

  /** The last run counts, and the others are its history. */
  static ReportContent history(List<ReceiptBuilder> runs) {
    List<ReportedTest> all =
        runs.stream().map(run -> ReportedTest.of(Path.of("receipt.json"), run.build())).toList();
    return new ReportContent(
        all.subList(all.size() - 1, all.size()), List.of(), all, List.of(), List.of());
  }

  /** Sixty nights with 1% noise, each with a new build. From night 40 on, gpu-a is 7% slower. */
  static List<ReceiptBuilder> twoMachines() {
    Random noise = new Random(1);
    List<ReceiptBuilder> runs = new ArrayList<>();
    for (int night = 0; night < 60; night++) {
      runs.add(nightly(night, 9000 + night, 48 + 0.48 * noise.nextGaussian()).host("gpu-b", null));
      runs.add(
          nightly(night, 9000 + night, (night < 40 ? 44 : 40.92) + 0.44 * noise.nextGaussian())
              .host("gpu-a", null));
    }
    return runs;
  }

  /**
   * A fall of a fifth in nights that are missing, and then four gains. A second machine stopped
   * early.
   */
  static ReportContent troubledHistory() {
    List<ReceiptBuilder> runs = new ArrayList<>();
    double[] levels = {44, 35, 39, 44, 50, 57};
    for (int night = 0; night < 63; night++) {
      if (night < 10 || night > 12) {
        double level = levels[night < 10 ? 0 : 1 + (night - 13) / 10];
        runs.add(nightly(night, 9000, level + 0.1 * (night % 3)).host("gpu-a", "gpu-a"));
      }
      if (night < 48) {
        runs.add(0, nightly(night, 9000, 48 + 0.1 * (night % 3)).host("gpu-b", "gpu-b"));
      }
    }
    return history(runs);
  }

  /** 200 tests, of which 15 regress, 3 end in an error and 3 are void. */
  static ReportContent crowd() {
    return findings(
        IntStream.range(0, 200)
            .mapToObj(
                i ->
                    (i < 15
                            ? SampleReceipts.regression()
                            : i < 18
                                ? SampleReceipts.error()
                                : i < 21 ? SampleReceipts.voided() : SampleReceipts.pass())
                        .method("decodeOfModel" + i))
            .toArray(ReceiptBuilder[]::new));
  }
}
