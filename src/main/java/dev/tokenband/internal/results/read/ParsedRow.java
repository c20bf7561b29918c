package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One row of a result file, with all that its reader learned about it. */
final class ParsedRow {
  /**
   * The figure that the row states for one metric.
   *
   * @param count the samples behind it, 0 where the file does not say
   */
  record Figure(double value, long count, Map<String, Double> percentiles) {}

  /** What was asked for, such as tg128, or the row's own label. */
  final String name;

  final @Nullable Integer context;
  final @Nullable Integer concurrency;

  /** Rows with equal settings, context and concurrency repeat one measurement. */
  final Map<String, String> settings = new LinkedHashMap<>();

  final Map<Metric, Figure> figures = new EnumMap<>(Metric.class);
  final Map<Metric, Double> deviations = new EnumMap<>(Metric.class);
  final Map<Metric, String> caveats = new EnumMap<>(Metric.class);
  final Map<Metric, String> unfit = new EnumMap<>(Metric.class);

  /** Each fault and note completes the sentence "Row 3: ...". */
  final List<String> faults = new ArrayList<>();

  final List<String> notes = new ArrayList<>();

  /** Counted from 1 in the order of the file. */
  int number;

  @Nullable Double vramTotalMib;

  ParsedRow(String name, @Nullable Integer context, @Nullable Integer concurrency) {
    this.name = name;
    this.context = context;
    this.concurrency = concurrency;
  }

  void set(String key, @Nullable Object value) {
    if (value != null) {
      settings.put(key, value.toString());
    }
  }

  void put(Metric metric, @Nullable Double value, long count) {
    if (value != null && value > 0 && Double.isFinite(value)) {
      figures.put(metric, new Figure(value, count, Map.of()));
    }
  }

  /** A latency from keys such as p99_ttft_ms, whose pattern captures the percentile. */
  void putLatency(
      Metric metric, @Nullable Double median, long count, SourceRecord row, Pattern keys) {
    if (median == null) {
      return;
    }
    SortedMap<Double, Double> sorted = new TreeMap<>();
    for (Map.Entry<String, JsonNode> field : row.node().properties()) {
      Matcher key = keys.matcher(field.getKey());
      Double value = key.matches() ? row.figure(field.getKey()) : null;
      if (value != null) {
        sorted.put(Double.valueOf(key.group(1)), value);
      }
    }
    sorted.put(50.0, median);
    Map<String, Double> percentiles = new LinkedHashMap<>();
    sorted.forEach((percentile, value) -> percentiles.put(Numbers.plain(percentile), value));
    figures.put(metric, new Figure(median, count, percentiles));
    if (!List.copyOf(sorted.values()).equals(sorted.values().stream().sorted().toList())) {
      reject("the percentiles of " + metric.label() + " are out of order", metric);
    }
  }

  void putDeviation(Metric metric, @Nullable Double deviation) {
    if (deviation != null && deviation >= 0 && Double.isFinite(deviation)) {
      deviations.put(metric, deviation);
    }
  }

  Map<Metric, ResultFile.Scatter> scatter() {
    Map<Metric, ResultFile.Scatter> scatter = new EnumMap<>(Metric.class);
    figures.forEach(
        (metric, figure) ->
            scatter.put(
                metric, new ResultFile.Scatter(figure.percentiles(), deviations.get(metric))));
    return scatter;
  }

  /** With one stream, its rate is the sum over all streams too. */
  void putSingleStream(@Nullable Double rate, long count) {
    put(Metric.DECODE, rate, count);
    put(Metric.AGGREGATE_DECODE, rate, count);
  }

  /** A fault that keeps these metrics from being judged. Their figures are still shown. */
  void reject(String why, Metric... metrics) {
    faults.add(why);
    for (Metric metric : metrics) {
      unfit.putIfAbsent(metric, why);
    }
  }

  /** The same for all figures so far, and for decode where there is none. */
  void rejectAll(String why) {
    Set<Metric> metrics = figures.isEmpty() ? Set.of(Metric.DECODE) : figures.keySet();
    reject(why, metrics.toArray(Metric[]::new));
  }

  void rejectIfEmpty() {
    if (figures.isEmpty()) {
      rejectAll("it has no figure");
    }
  }

  /** What a verdict on any of the figures so far must mention. */
  void caveatOnAll(String caveat) {
    metrics().forEach(metric -> caveats.put(metric, caveat));
  }

  @Nullable Double value(Metric metric) {
    Figure figure = figures.get(metric);
    return figure == null ? null : figure.value();
  }

  /** The metrics that this row gives, or should have given. */
  Set<Metric> metrics() {
    Set<Metric> metrics = EnumSet.noneOf(Metric.class);
    metrics.addAll(figures.keySet());
    metrics.addAll(unfit.keySet());
    return metrics;
  }

  Cell cell(Metric metric) {
    return new Cell(metric, context == null ? 0 : context, concurrency == null ? 0 : concurrency);
  }

  /** Equal for rows that repeat one measurement. */
  Object likeness() {
    return Arrays.asList(context, concurrency, settings);
  }
}
