package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Objects;

/** The audit of one of our receipts. A regression is a sound measurement, so it is no finding. */
final class ReceiptAudit {
  private ReceiptAudit() {}

  static void add(TestReceipt receipt, ParsedFile parsed) {
    if (receipt.outcome() == null) {
      parsed.findings.add(ReceiptReader.unfinished(receipt));
    } else if (receipt.outcome() == Outcome.ERROR) {
      parsed.findings.add(
          "The test ended in an error: "
              + Objects.toString(receipt.error(), "").lines().findFirst().orElse(""));
    }
    receipt.verdicts().stream()
        .filter(verdict -> verdict.outcome() == Outcome.VOID)
        .forEach(verdict -> parsed.findings.add(verdict.firstLine()));
    receipt.series().forEach(series -> addSeries(series, parsed));
    receipt.runs().stream()
        .filter(run -> !run.kind().equals("warmup"))
        .forEach(run -> addRun(run, parsed));
    if (receipt.sweep() != null) {
      SweepFileReader.addRows(parsed, new SweepFile(receipt.sweep(), 0, null));
    } else if (!receipt.loads().isEmpty()) {
      // A window is audited by the same rules as anybody's registry row.
      ParsedFile windows =
          RegistryReader.read(List.of(new SourceRecord(RegistryRecord.of(receipt), "")));
      windows.entries.forEach(parsed::add);
    }
    parsed.notes.addAll(receipt.warnings());
  }

  private static void addSeries(Series series, ParsedFile parsed) {
    String cell = series.cell().describe();
    Metric metric = series.cell().metric();
    if (series.withheld() != null) {
      // A missing memory sensor casts no doubt on the speeds, so it is only a note.
      (ResultPhrases.isMemory(metric) ? parsed.notes : parsed.findings)
          .add(cell + " is withheld: " + series.withheld());
    } else if (metric == Metric.DECODE || metric == Metric.PREFILL) {
      if (series.count() == 1) {
        parsed.notes.add(cell + ": a single sample, so its noise is unknown");
      } else if (!series.samples().isEmpty()
          && ResultPhrases.spread(series.samples()) > ResultAudit.DISAGREEMENT) {
        parsed.notes.add(
            cell + ": its runs scatter, at " + ResultPhrases.figures(metric, series.samples()));
      }
      if (series.caveat() != null) {
        parsed.notes.add(cell + ": " + series.caveat());
      }
    }
  }

  private static void addRun(Run run, ParsedFile parsed) {
    String name = "run " + run.run() + ": ";
    Double rate = run.decodeTokS();
    if (run.status().equals(Run.DISTURBED)) {
      parsed.notes.add(name + "disturbed, and not judged: " + run.disturbance());
    } else if (!run.status().equals(Run.OK)) {
      parsed.findings.add(name + run.decode());
    } else if (rate != null && !run.decode().startsWith(Numbers.fixed(rate, 2))) {
      parsed.findings.add(
          name + "decode is " + run.decode() + ", but decode_tok_s is " + Numbers.fixed(rate, 2));
    }
  }
}
