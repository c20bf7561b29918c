package dev.tokenband.internal.core.result;

import dev.tokenband.Metric;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Any result file, ours or another tool's, in one shape.
 *
 * @param kind such as tokenband-receipt, registry-sweep or llama-bench
 * @param rows the file's own rows, for tables
 * @param series the same figures by cell, for the judge
 * @param facts what the file proves about its server
 * @param settings what the file says about its set-up, for comparing two files
 * @param receipt the whole receipt, where the file is one of ours
 */
public record ResultFile(
    Path path,
    String kind,
    String label,
    List<Row> rows,
    List<Series> series,
    ServerFacts facts,
    List<String> fencesHeld,
    Map<String, String> settings,
    List<String> warnings,
    @Nullable TestReceipt receipt,
    @Nullable SweepRecord sweep) {

  /** What a file says about the samples behind a figure. Percentiles are keyed like "99.9". */
  public record Scatter(Map<String, Double> percentiles, @Nullable Double deviation) {}

  /** One row. What the file does not know is null, or absent from {@code figures}. */
  public record Row(
      String label,
      @Nullable Integer contextTokens,
      @Nullable Integer concurrency,
      Map<Metric, Double> figures,
      @Nullable String note,
      Map<Metric, Scatter> scatter) {
    public Row(
        String label,
        @Nullable Integer contextTokens,
        @Nullable Integer concurrency,
        Map<Metric, Double> figures,
        @Nullable String note) {
      this(label, contextTokens, concurrency, figures, note, Map.of());
    }

    public Row {
      figures = Collections.unmodifiableMap(new TreeMap<>(figures));
    }

    public @Nullable Double figure(Metric metric) {
      return figures.get(metric);
    }

    /** The columns of a table of these rows: each metric that any of them has, in order. */
    public static List<Metric> metricsOf(List<Row> rows) {
      return rows.stream()
          .flatMap(row -> row.figures.keySet().stream())
          .distinct()
          .sorted()
          .toList();
    }
  }
}
