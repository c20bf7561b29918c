package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The results of {@code vllm bench serve} and of SGLang's copy of it, one row for each run. */
final class VllmBenchReader {
  private static final Pattern NO_SETTING =
      Pattern.compile(
          "(mean|median|std|min|max|p[\\d.]+)_\\w+_ms|total_\\w+|\\w+_throughput|request_goodput:?"
              + "|completed|failed|rtfx|model_id|spec_decode_\\w+|concurrency|accept_length"
              + "|output_throughput_retokenized|max_output_tokens_per_s|max_concurrent_requests");
  private static final Pattern TTFT = percentiles("ttft");
  private static final Pattern TPOT = percentiles("tpot");
  private static final Pattern ITL = percentiles("itl");
  private static final Pattern LATENCY = percentiles("(?:e2el|e2e_latency)");

  private VllmBenchReader() {}

  private static Pattern percentiles(String latency) {
    return Pattern.compile("p(\\d{1,2}(?:\\.\\d{1,4})?)_" + latency + "_ms");
  }

  static boolean recognises(SourceRecord run) {
    return run.hasAny("output_throughput", "median_tpot_ms");
  }

  static ParsedFile read(List<SourceRecord> runs) {
    boolean sglang = runs.get(0).hasAny("total_output_tokens_retokenized");
    return ServingRun.file(
        sglang ? FileKind.SGLANG_BENCH_SERVING : FileKind.VLLM_BENCH_SERVE,
        runs.stream().map(VllmBenchReader::entry));
  }

  private static ParsedRow entry(SourceRecord run) {
    Integer completed = run.count("completed");
    int done = completed == null ? 0 : completed;
    ParsedRow entry =
        new ParsedRow(
            "rate " + Objects.requireNonNullElse(run.text("request_rate"), "unknown"),
            ServingRun.context(mean(run, "total_input_tokens", done)),
            run.positiveCount("max_concurrency"));
    entry.set("model", run.text("model_id"));
    run.settings(key -> !NO_SETTING.matcher(key).matches()).forEach(entry.settings::putIfAbsent);
    ServingRun.setOutputLength(entry, mean(run, "total_output_tokens", done));
    if (completed != null && completed == 0) {
      return ServingRun.withNothingCompleted(entry);
    }
    putFigures(entry, run, done);
    if (completed != null) {
      checkRequests(entry, run, completed);
    }
    RateChecks.tokensOverTime(entry, run, "total_output_tokens", "duration");
    return entry;
  }

  private static @Nullable Double mean(SourceRecord run, String total, int completed) {
    Double sum = run.total(total);
    return sum == null || completed == 0 ? null : sum / completed;
  }

  private static void putFigures(ParsedRow entry, SourceRecord run, int completed) {
    Double output = run.total("total_output_tokens");
    long gaps = output == null ? 0 : Math.max(0, output.longValue() - completed);
    String latency = run.hasAny("median_e2el_ms") ? "median_e2el_ms" : "median_e2e_latency_ms";
    entry.putLatency(Metric.TTFT_MS, run.figure("median_ttft_ms"), completed, run, TTFT);
    entry.putLatency(Metric.TPOT_MS, run.figure("median_tpot_ms"), completed, run, TPOT);
    entry.putLatency(Metric.ITL_MS, run.figure("median_itl_ms"), gaps, run, ITL);
    entry.putLatency(Metric.LATENCY_MS, run.figure(latency), completed, run, LATENCY);
    for (Metric metric : List.of(Metric.TPOT_MS, Metric.ITL_MS)) {
      Double median = run.number("median_" + metric.name().toLowerCase(Locale.ROOT));
      if (gaps > 0 && median != null && median <= 0) {
        entry.reject(
            "its median "
                + metric.label()
                + " is 0, so the answers were not streamed, and its TTFT is the whole request",
            metric,
            Metric.TTFT_MS);
      }
    }
    entry.putDeviation(Metric.TTFT_MS, run.number("std_ttft_ms"));
    entry.putDeviation(Metric.TPOT_MS, run.number("std_tpot_ms"));
    entry.putDeviation(Metric.ITL_MS, run.number("std_itl_ms"));
    ServingRun.putRates(entry, run.figure("output_throughput"), completed);
  }

  private static void checkRequests(ParsedRow entry, SourceRecord run, int completed) {
    Integer stated = run.count("failed");
    long sent = run.count("num_prompts", 0);
    // Older releases have no count of failures.
    long failed = stated != null ? stated : Math.max(0, sent - completed);
    LoadChecks.noneFailed(entry, completed, failed);
    if (sent > 0 && completed + failed != sent) {
      entry.rejectAll(
          "%s completed and %s failed requests do not make the %s that were sent"
              .formatted(completed, failed, sent));
    }
    LoadChecks.filled(entry, completed + failed);
    // The rate is a word, such as trace, where the run had none.
    if (failed == 0
        && String.valueOf(run.text("request_rate")).matches("\\d{1,9}(\\.\\d+)?")
        && !run.hasAny("ramp_up_strategy")) {
      double burstiness = Objects.requireNonNullElse(run.figure("burstiness"), 1.0);
      LoadChecks.keptUp(
          entry, run.figure("request_rate"), burstiness, completed, run.figure("duration"));
    }
  }
}
