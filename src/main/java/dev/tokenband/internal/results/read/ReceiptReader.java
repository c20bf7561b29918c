package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.receipt.ReceiptProse;
import dev.tokenband.internal.results.receipt.ReceiptRows;
import dev.tokenband.internal.results.receipt.VoidedPoints;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tokenband's receipt.json. Its rows are the medians of its series. */
final class ReceiptReader {
  static final String OUTPUT_TOKENS = "output tokens";
  static final String MODE = "mode";
  static final String SCENARIO = "scenario";

  private ReceiptReader() {}

  static boolean recognises(SourceRecord record) {
    return record.hasAny("schema_version") && record.hasAny("runs", "verdicts", "row_id");
  }

  static ParsedFile read(List<SourceRecord> records) {
    ParsedFile parsed = new ParsedFile(FileKind.OWN_RECEIPT);
    parsed.receipt = parse(BadFile.requireOne(records).node());
    return parsed;
  }

  private static TestReceipt parse(JsonNode node) {
    requireVersion(node.path("schema_version"), TestReceipt.SCHEMA_VERSION);
    ReceiptProse.upgrade(node);
    TestReceipt receipt = StrictBinder.bind(node, TestReceipt.class, "");
    for (Series series : receipt.series()) {
      if (!Stream.concat(series.samples().stream(), series.percentiles().values().stream())
          .allMatch(value -> Double.isFinite(value) && value >= 0)) {
        throw new BadFile(
            "the series of "
                + series.cell().describe()
                + " holds a figure that is negative or not finite. Run the test again.");
      }
    }
    return receipt;
  }

  /** The version rule of all our own files. */
  static void requireVersion(JsonNode version, int known) {
    if (!version.canConvertToExactIntegral() || version.asDouble() < 1) {
      throw BadFile.wrong("schema_version", version, "a whole number from 1");
    }
    if (version.asDouble() > known) {
      throw BadFile.newerVersion(version.asText(), "up to " + known);
    }
  }

  static ResultFile describe(Path path, TestReceipt receipt) {
    Setup setup = receipt.setup();
    List<Series> series = VoidedPoints.withhold(receipt);
    return new ResultFile(
        path,
        FileKind.OWN_RECEIPT.id,
        receipt.label(),
        ReceiptRows.of(series),
        series,
        setup == null ? ServerFacts.UNKNOWN : setup.facts(),
        receipt.fencesHeld(),
        settings(receipt),
        warnings(receipt),
        receipt,
        receipt.sweep());
  }

  private static Map<String, String> settings(TestReceipt receipt) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("server", receipt.kind());
    settings.put("machine", receipt.machine().kind());
    settings.put(MODE, receipt.loads().isEmpty() ? "single requests" : "sustained streams");
    List<String> rates =
        receipt.series().stream()
            .flatMap(series -> Stream.ofNullable(series.cell().rate()))
            .distinct()
            .sorted()
            .map(Numbers::plain)
            .toList();
    if (!rates.isEmpty()) {
      settings.put(MODE, "arrivals");
      settings.put("request_rate", ResultPhrases.list(rates));
    }
    receipt.answerTokens().ifPresent(tokens -> settings.put(OUTPUT_TOKENS, String.valueOf(tokens)));
    Work work = receipt.work();
    if (work != null) {
      settings.put(SCENARIO, work.scenario());
    }
    Setup setup = receipt.setup();
    if (setup != null) {
      settings.put("model", setup.model().name());
      settings.put("flags", Words.join(setup.flags()));
      if (setup.facts().build() != null) {
        settings.put("build", String.valueOf(setup.facts().build()));
      }
      if (setup.facts().backend() != null) {
        settings.put("backend", setup.facts().backend());
      }
    }
    return settings;
  }

  private static List<String> warnings(TestReceipt receipt) {
    List<String> warnings = new ArrayList<>(receipt.warnings());
    if (receipt.outcome() == null) {
      warnings.add(unfinished(receipt));
    }
    return warnings;
  }

  static String unfinished(TestReceipt receipt) {
    return "The test had not ended; its last phase was " + receipt.lastPhase() + ".";
  }
}
