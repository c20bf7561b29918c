package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the runs of vLLM's, SGLang's, GuideLLM's and AIPerf's load generators have in common. */
final class ServingRun {
  static final String OUTPUT_LENGTH = "output_length";

  private ServingRun() {}

  static ParsedFile file(FileKind kind, Stream<ParsedRow> runs) {
    ParsedFile parsed = ParsedFile.of(kind, runs);
    parsed.warnings.add(
        "Its aggregate includes prefill and idle time, its rate per stream is 1000 / median TPOT,"
            + " and its context is the mean length of the prompts.");
    return parsed;
  }

  static @Nullable Integer context(@Nullable Double meanPrompt) {
    return meanPrompt == null ? null : (int) Math.min(Integer.MAX_VALUE, Math.round(meanPrompt));
  }

  /** Answers that end early differ between repeats, so their mean is rounded to a power of two. */
  static void setOutputLength(ParsedRow entry, @Nullable Double mean) {
    if (mean != null) {
      entry.set(
          OUTPUT_LENGTH,
          "about " + Math.round(Math.pow(2, Math.rint(Math.log(mean) / Math.log(2)))));
    }
  }

  /** Call it once the latencies are in the row. */
  static void putRates(ParsedRow entry, @Nullable Double aggregate, int completed) {
    Double tpot = entry.value(Metric.TPOT_MS);
    entry.put(Metric.DECODE, tpot == null ? null : 1000 / tpot, completed);
    entry.caveats.put(Metric.DECODE, "1000 / median TPOT");
    entry.put(Metric.AGGREGATE_DECODE, aggregate, completed);
    entry.caveats.put(Metric.AGGREGATE_DECODE, "includes prefill and idle time");
    entry.rejectIfEmpty();
  }

  static ParsedRow withNothingCompleted(ParsedRow entry) {
    entry.reject(
        "no request completed",
        Metric.DECODE,
        Metric.AGGREGATE_DECODE,
        Metric.TTFT_MS,
        Metric.TPOT_MS,
        Metric.ITL_MS,
        Metric.LATENCY_MS);
    return entry;
  }
}
