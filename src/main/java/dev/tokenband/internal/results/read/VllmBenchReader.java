package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The results of {@code vllm bench serve}, one row for each run. */
final class VllmBenchReader {
  static final String OUTPUT_LENGTH = "output_length";

  private static final Pattern NO_SETTING =
      Pattern.compile(
          "(mean|median|std|min|max|p[\\d.]+)_\\w+_ms|total_\\w+|\\w+_throughput|request_goodput:?"
              + "|completed|failed|rtfx|model_id|spec_decode_\\w+"
              + "|max_output_tokens_per_s|max_concurrent_requests");

  private static final Pattern TTFT = percentiles("ttft");
  private static final Pattern TPOT = percentiles("tpot");
  private static final Pattern ITL = percentiles("itl");

  private VllmBenchReader() {}

  private static Pattern percentiles(String latency) {
    return Pattern.compile("p(\\d{1,2}(?:\\.\\d{1,4})?)_" + latency + "_ms");
  }

  static boolean recognises(SourceRecord run) {
    return run.hasAny("output_throughput", "median_tpot_ms");
  }

  static ParsedFile read(List<SourceRecord> runs) {
    ParsedFile parsed = new ParsedFile(FileKind.VLLM_BENCH_SERVE);
    runs.forEach(run -> parsed.add(entry(run)));
    parsed.warnings.add(
        "Its aggregate includes prefill and idle time, its rate per stream is 1000 / median TPOT,"
            + " and its context is the mean length of the prompts.");
    return parsed;
  }

  private static ParsedRow entry(SourceRecord run) {
    Integer completed = run.count("completed");
    int done = completed == null ? 0 : completed;
    Double input = run.total("total_input_tokens");
    ParsedRow entry =
        new ParsedRow(
            "rate " + Objects.requireNonNullElse(run.text("request_rate"), "unknown"),
            input == null || done == 0 ? null : (int) Math.round(input / done),
            run.positiveCount("max_concurrency"));
    entry.set("model", run.text("model_id"));
    run.settings(key -> !NO_SETTING.matcher(key).matches()).forEach(entry.settings::putIfAbsent);
    entry.set(OUTPUT_LENGTH, outputLength(run, done));
    if (completed != null && completed == 0) {
      entry.reject("no request completed", Metric.DECODE, Metric.AGGREGATE_DECODE, Metric.TTFT_MS);
      return entry;
    }
    putFigures(entry, run, done);
    if (completed != null) {
      checkRequests(entry, run, completed);
    }
    RateChecks.tokensOverTime(entry, run, "total_output_tokens", "duration");
    return entry;
  }

  /**
   * The file omits the length that was asked for. Answers that end early differ between repeats, so
   * their mean is rounded to a power of two.
   */
  private static @Nullable String outputLength(SourceRecord run, int completed) {
    Double output = run.total("total_output_tokens");
    if (output == null || completed == 0) {
      return null;
    }
    return "about "
        + Math.round(Math.pow(2, Math.rint(Math.log(output / completed) / Math.log(2))));
  }

  private static void putFigures(ParsedRow entry, SourceRecord run, int completed) {
    Double tpot = run.figure("median_tpot_ms");
    Double output = run.total("total_output_tokens");
    entry.put(Metric.DECODE, tpot == null ? null : 1000 / tpot, completed);
    entry.caveats.put(Metric.DECODE, "1000 / median TPOT");
    entry.put(Metric.AGGREGATE_DECODE, run.figure("output_throughput"), completed);
    entry.caveats.put(Metric.AGGREGATE_DECODE, "includes prefill and idle time");
    entry.putLatency(Metric.TTFT_MS, run.figure("median_ttft_ms"), completed, run, TTFT);
    entry.putLatency(Metric.TPOT_MS, tpot, completed, run, TPOT);
    long gaps = output == null ? 0 : Math.max(0, output.longValue() - completed);
    entry.putLatency(Metric.ITL_MS, run.figure("median_itl_ms"), gaps, run, ITL);
    entry.putDeviation(Metric.TTFT_MS, run.number("std_ttft_ms"));
    entry.putDeviation(Metric.TPOT_MS, run.number("std_tpot_ms"));
    entry.putDeviation(Metric.ITL_MS, run.number("std_itl_ms"));
    if (entry.figures.isEmpty()) {
      entry.rejectAll("it has no figure");
    }
  }

  private static void checkRequests(ParsedRow entry, SourceRecord run, int completed) {
    Integer stated = run.count("failed");
    long sent = run.count("num_prompts", 0);
    // Older releases have no count of failures.
    long failed = stated != null ? stated : Math.max(0, sent - completed);
    if (failed > 0) {
      entry.rejectAll(failed + " of " + (completed + failed) + " requests failed");
    }
    if (sent > 0 && completed + failed != sent) {
      entry.rejectAll(
          "%s completed and %s failed requests do not make the %s that were sent"
              .formatted(completed, failed, sent));
    }
    if (entry.concurrency != null && completed + failed < entry.concurrency) {
      entry.rejectAll(
          "underfilled: %s requests cannot fill %s streams"
              .formatted(completed + failed, entry.concurrency));
    }
  }
}
