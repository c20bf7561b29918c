package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import java.util.List;
import java.util.Set;

/** The rows of llama-batched-bench, and of ik_llama.cpp's llama-sweep-bench, which has no batch. */
final class BatchedBenchReader {
  private static final Set<String> NO_SETTING =
      Set.of("pp", "tg", "pl", "n_kv", "t_pp", "speed_pp", "t_tg", "speed_tg", "t", "speed");

  /** The tables give times to a thousandth of a second. */
  private static final double ROUNDING_SECONDS = 0.0005;

  private static final double TOLERANCE = 0.02;

  private BatchedBenchReader() {}

  static boolean recognises(SourceRecord row) {
    return row.hasAny("speed_tg") && row.hasAny("pl");
  }

  static boolean recognisesSweep(SourceRecord row) {
    return row.hasAny("speed_tg") && !row.hasAny("pl");
  }

  static ParsedFile read(List<SourceRecord> rows) {
    boolean batched = recognises(rows.get(0));
    return ParsedFile.of(
        batched ? FileKind.LLAMA_BATCHED_BENCH : FileKind.LLAMA_SWEEP_BENCH,
        rows.stream().map(row -> entry(row, batched)));
  }

  private static ParsedRow entry(SourceRecord row, boolean batched) {
    int streams = Math.max(1, row.count("pl", 1));
    String test = "pp" + row.count("pp", 0) + " tg" + row.count("tg", 0);
    ParsedRow entry = new ParsedRow(test, row.count(batched ? "pp" : "n_kv"), streams);
    entry.set(RowLabels.TEST, test);
    row.settings(key -> !NO_SETTING.contains(key)).forEach(entry::set);
    Double sum = row.figure("speed_tg");
    entry.put(Metric.AGGREGATE_DECODE, sum, 1);
    entry.put(Metric.DECODE, sum == null ? null : sum / streams, 1);
    entry.put(Metric.PREFILL, row.figure("speed_pp"), 1);
    entry.caveatOnAll("one pass of the engine, no server");
    entry.rejectIfEmpty();
    Double seconds = row.figure("t_tg");
    double tokens = (double) streams * row.count("tg", 0);
    if (sum != null
        && seconds != null
        && tokens > 0
        && Math.abs(tokens / sum - seconds) > TOLERANCE * seconds + ROUNDING_SECONDS) {
      entry.reject(
          "its rate is %s, but its tokens and time give %s"
              .formatted(ResultPhrases.rate(sum), ResultPhrases.rate(tokens / seconds)),
          Metric.AGGREGATE_DECODE,
          Metric.DECODE);
    }
    return entry;
  }
}
