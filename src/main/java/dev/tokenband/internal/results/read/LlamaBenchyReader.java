package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Objects;

/** llama-benchy's JSON. Each figure is the tool's own mean. */
final class LlamaBenchyReader {
  private static final double ROUNDING = 0.02;

  private LlamaBenchyReader() {}

  static boolean recognises(SourceRecord report) {
    return report.node().path("benchmarks").isArray()
        && (report.hasAny("latency_mode") || report.node().at("/benchmarks/0").has("prompt_size"));
  }

  static ParsedFile read(List<SourceRecord> reports) {
    ParsedFile parsed = new ParsedFile(FileKind.LLAMA_BENCHY);
    for (SourceRecord report : reports) {
      report.children("benchmarks").forEach(row -> parsed.add(entry(report, row)));
    }
    return parsed;
  }

  private static ParsedRow entry(SourceRecord report, SourceRecord row) {
    int depth = row.count("context_size", 0);
    int prompt = row.count("prompt_size", 0);
    // That phase sends the context alone, to fill the server's prefix cache.
    boolean fillsCache = row.isTrue("is_context_prefill_phase");
    String test =
        (fillsCache ? "context" : "pp" + prompt)
            + " tg"
            + Objects.toString(row.count("response_size"), "");
    // A table whose pp row is missing does not say how long the prompt was.
    long context = fillsCache ? depth : row.hasAny("prompt_size") ? (long) depth + prompt : 0;
    ParsedRow entry =
        new ParsedRow(
            test + (depth > 0 ? " @ d" + depth : ""),
            context == 0 || context > Integer.MAX_VALUE ? null : (int) context,
            row.positiveCount("concurrency"));
    entry.set(RowLabels.TEST, test);
    for (String key : List.of("model", "version", "latency_mode", "prefix_caching_enabled")) {
      entry.set(key, report.text(key));
    }
    boolean alone = Objects.equals(entry.concurrency, 1);
    boolean sumOnly = alone && !row.hasAny("tg_req_throughput");
    put(entry, Metric.DECODE, row.child(sumOnly ? "tg_throughput" : "tg_req_throughput"));
    put(entry, Metric.AGGREGATE_DECODE, row.child("tg_throughput"));
    put(entry, Metric.PREFILL, row.child("pp_throughput"));
    put(entry, Metric.TTFT_MS, row.child("e2e_ttft"));
    entry.rejectIfEmpty();
    if (depth > 0 && !fillsCache && report.isTrue("prefix_caching_enabled")) {
      String cached = "its first " + depth + " tokens were cached";
      entry.notes.add(cached);
      entry.caveats.put(Metric.PREFILL, cached);
      entry.caveats.put(Metric.TTFT_MS, cached);
    }
    checkPrefill(entry, row);
    return entry;
  }

  private static void put(ParsedRow entry, Metric metric, SourceRecord statistic) {
    Double mean = statistic.figure("mean");
    JsonNode values = statistic.list("values");
    entry.put(metric, mean, values.size());
    entry.putDeviation(metric, statistic.number("std"));
    entry.caveats.put(metric, "llama-benchy's mean");
    double average = values.valueStream().mapToDouble(JsonNode::asDouble).average().orElse(0);
    if (mean != null && average > 0 && ResultPhrases.spread(List.of(mean, average)) > ROUNDING) {
      entry.reject(
          "the mean of %s is %s, but its values give %s"
              .formatted(
                  metric.label(),
                  ResultPhrases.figure(metric, mean),
                  ResultPhrases.figure(metric, average)),
          metric);
    }
  }

  /** A server that sends an empty chunk at once makes prefill look hundreds of times faster. */
  private static void checkPrefill(ParsedRow entry, SourceRecord row) {
    Double firstChunk = row.child("ttfr").figure("mean");
    Double firstToken = entry.value(Metric.TTFT_MS);
    Double prefill = entry.value(Metric.PREFILL);
    if (prefill != null
        && firstChunk != null
        && firstToken != null
        && firstChunk < firstToken / 2) {
      entry.reject(
          "its prefill of %s rests on a first response after %s ms, but the first token took %s ms"
              .formatted(
                  ResultPhrases.rate(prefill),
                  Numbers.fixed(firstChunk, 0),
                  Numbers.fixed(firstToken, 0)),
          Metric.PREFILL);
    }
  }
}
