package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** AIPerf's summary of a run. */
final class AiPerfReader {
  private static final Pattern PERCENTILE = Pattern.compile("p(\\d{1,2})");

  private AiPerfReader() {}

  static boolean recognises(SourceRecord run) {
    return run.hasAny("aiperf_version") || run.node().path("output_token_throughput").has("avg");
  }

  static ParsedFile read(List<SourceRecord> runs) {
    return ServingRun.file(FileKind.AIPERF, runs.stream().map(AiPerfReader::entry));
  }

  private static ParsedRow entry(SourceRecord run) {
    SourceRecord config = run.child("input_config");
    SourceRecord load = load(config);
    Double rate = load.figure(load.hasAny("rate") ? "rate" : "request_rate");
    ParsedRow entry =
        new ParsedRow(
            rate == null ? "profile" : "rate " + Numbers.plain(rate),
            ServingRun.context(average(run, "input_sequence_length")),
            load.positiveCount("concurrency"));
    entry.set(RowLabels.TEST, entry.name);
    entry.set("model", config.node().at("/endpoint/model_names/0").textValue());
    entry.set("model", config.node().at("/models/items/0/name").textValue());
    ServingRun.setOutputLength(entry, average(run, "output_sequence_length"));
    int completed = count(run, "request_count");
    int failed = count(run, "error_request_count");
    if (completed == 0 && (failed > 0 || !run.hasAny("output_token_throughput"))) {
      return ServingRun.withNothingCompleted(entry);
    }
    putLatency(entry, Metric.TTFT_MS, run.child("time_to_first_token"), completed);
    // Its inter-token latency is each request's mean, which others call TPOT.
    putLatency(entry, Metric.TPOT_MS, run.child("inter_token_latency"), completed);
    putLatency(entry, Metric.LATENCY_MS, run.child("request_latency"), completed);
    ServingRun.putRates(entry, average(run, "output_token_throughput"), completed);
    LoadChecks.noneFailed(entry, completed, failed);
    if (run.isTrue("was_cancelled") || "false".equals(run.text("is_complete"))) {
      entry.rejectAll("the run did not finish");
    }
    if (completed > 0 && failed == 0) {
      LoadChecks.filled(entry, completed);
      double burstiness =
          "constant".equals(load.text("type"))
              ? Double.POSITIVE_INFINITY
              : Objects.requireNonNullElse(load.figure("smoothness"), 1.0);
      LoadChecks.keptUp(entry, rate, burstiness, completed, average(run, "benchmark_duration"));
    }
    return entry;
  }

  /** Earlier releases have one loadgen. Several measured phases have no one load. */
  private static SourceRecord load(SourceRecord config) {
    List<SourceRecord> phases =
        config.children("phases").stream()
            .filter(
                phase ->
                    !"warmup".equals(phase.text("kind")) && !"warmup".equals(phase.text("name")))
            .toList();
    return phases.size() == 1 ? phases.get(0) : config.child("loadgen");
  }

  private static @Nullable Double average(SourceRecord run, String metric) {
    return run.child(metric).figure("avg");
  }

  private static int count(SourceRecord run, String metric) {
    return run.child(metric).count("avg", 0);
  }

  private static void putLatency(ParsedRow entry, Metric metric, SourceRecord values, int count) {
    String unit = values.text("unit");
    if (unit != null && !unit.equals("ms")) {
      throw BadFile.wrong("the unit of " + values.place(), values.node().path("unit"), "ms");
    }
    entry.putLatency(metric, values.figure("p50"), count, values, PERCENTILE);
  }
}
