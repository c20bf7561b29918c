package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** GuideLLM's reports, one row for each benchmark. Only successful requests count. */
final class GuideLlmReader {
  /** Its p001 is the 0.1th percentile and p999 the 99.9th, which these two digits leave out. */
  private static final Pattern PERCENTILE = Pattern.compile("p(\\d\\d)");

  private GuideLlmReader() {}

  static boolean recognises(SourceRecord report) {
    return report.node().at("/benchmarks/0/metrics").has("output_tokens_per_second");
  }

  static ParsedFile read(List<SourceRecord> reports) {
    return ServingRun.file(
        FileKind.GUIDELLM,
        reports.stream()
            .flatMap(report -> report.children("benchmarks").stream())
            .map(GuideLlmReader::entry));
  }

  private static ParsedRow entry(SourceRecord run) {
    // Reports of 2025 have args where later ones have config, and their totals one level up.
    SourceRecord config = run.child(run.hasAny("config") ? "config" : "args");
    SourceRecord metrics = run.child("metrics");
    SourceRecord totals = (run.hasAny("request_totals") ? run : metrics).child("request_totals");
    SourceRecord strategy = config.child("strategy");
    String type = Objects.requireNonNullElse(strategy.text("type_"), "unknown");
    Double rate = strategy.figure("rate");
    ParsedRow entry =
        new ParsedRow(
            rate == null ? type : type + " rate " + Numbers.plain(Math.rint(rate * 100) / 100),
            ServingRun.context(successful(metrics, "prompt_token_count").figure("mean")),
            type.equals("synchronous") ? Integer.valueOf(1) : strategy.positiveCount("streams"));
    entry.set("model", run.child("worker").text("backend_model"));
    entry.set("model", config.child("backend").text("model"));
    entry.set(RowLabels.TEST, entry.name);
    ServingRun.setOutputLength(entry, successful(metrics, "output_token_count").figure("mean"));
    int completed = totals.count("successful", 0);
    if (completed == 0) {
      return ServingRun.withNothingCompleted(entry);
    }
    putLatency(entry, Metric.TTFT_MS, successful(metrics, "time_to_first_token_ms"), completed);
    // Its ITL is each request's mean after the first token. Its own TPOT includes that token.
    putLatency(entry, Metric.TPOT_MS, successful(metrics, "inter_token_latency_ms"), completed);
    ServingRun.putRates(
        entry, successful(metrics, "output_tokens_per_second").figure("mean"), completed);
    int failed = totals.count("errored", 0);
    LoadChecks.noneFailed(entry, completed, failed);
    LoadChecks.filled(entry, (long) completed + failed + totals.count("incomplete", 0));
    if (failed == 0) {
      double burstiness = type.equals("constant") ? Double.POSITIVE_INFINITY : 1;
      LoadChecks.keptUp(entry, rate, burstiness, completed, run.figure("duration"));
    }
    return entry;
  }

  private static SourceRecord successful(SourceRecord metrics, String name) {
    return metrics.child(name).child("successful");
  }

  private static void putLatency(ParsedRow entry, Metric metric, SourceRecord values, int count) {
    entry.putLatency(
        metric, values.figure("median"), count, values.child("percentiles"), PERCENTILE);
  }
}
