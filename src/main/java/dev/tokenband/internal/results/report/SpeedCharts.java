package dev.tokenband.internal.results.report;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** Speed by context, and throughput and latency by concurrency, from the series of any file. */
final class SpeedCharts {
  // Each metric gets a chart on both axes, but for these, which would add little there.
  private static final Set<Metric> NOT_BY_CONTEXT =
      EnumSet.of(
          Metric.AGGREGATE_DECODE,
          Metric.TPOT_MS,
          Metric.ITL_MS,
          Metric.PEAK_RSS_MIB,
          Metric.PEAK_VRAM_MIB);
  private static final Set<Metric> NOT_BY_CONCURRENCY =
      EnumSet.of(Metric.PREFILL, Metric.PEAK_RSS_MIB, Metric.PEAK_VRAM_MIB);
  private static final List<Double> TAILS = List.of(99.0, 95.0, 90.0);
  private static final int MOST_LINES = 6;

  private enum Axis {
    CONTEXT,
    CONCURRENCY;

    int of(Series series) {
      return this == CONTEXT ? series.cell().context() : series.cell().concurrency();
    }

    Axis other() {
      return this == CONTEXT ? CONCURRENCY : CONTEXT;
    }

    String tick(int value) {
      return this == CONTEXT && value > 0 && value % 1024 == 0 ? value / 1024 + "K" : "" + value;
    }

    String line(int value) {
      return this == CONTEXT ? "context " + tick(value) : FigureText.count(value, "stream");
    }
  }

  private SpeedCharts() {}

  static List<LineChart.Figure> ofImported(List<Series> series) {
    return of(series, List.of());
  }

  static List<LineChart.Figure> of(List<Series> series, List<Verdict> verdicts) {
    List<Metric> metrics = new ArrayList<>(List.of(Metric.values()));
    // Total throughput is what a test of several streams is mostly about, so it comes first.
    metrics.sort(Comparator.comparing(metric -> metric != Metric.AGGREGATE_DECODE));
    List<LineChart.Figure> charts = new ArrayList<>();
    for (Axis axis : Axis.values()) {
      for (Metric metric : metrics) {
        if (!(axis == Axis.CONTEXT ? NOT_BY_CONTEXT : NOT_BY_CONCURRENCY).contains(metric)) {
          plot(metric, axis, series, verdicts).ifPresent(charts::add);
        }
      }
    }
    return charts;
  }

  private static Optional<LineChart.Figure> plot(
      Metric metric, Axis axis, List<Series> all, List<Verdict> verdicts) {
    List<Series> series =
        all.stream()
            .filter(one -> one.cell().metric() == metric)
            .sorted(Comparator.comparingInt(axis.other()::of).thenComparingInt(axis::of))
            .toList();
    List<Integer> columns = series.stream().map(axis::of).distinct().sorted().toList();
    List<Integer> lines =
        series.stream().map(axis.other()::of).distinct().limit(MOST_LINES).toList();
    if (columns.size() < 2) {
      return Optional.empty();
    }
    String name = metric.label() + " by " + axis.name().toLowerCase(Locale.ROOT);
    LineChart plot =
        new LineChart(name, metric.unit() + (metric == Metric.DECODE ? " a stream" : ""));
    plot.columns(columns.stream().map(axis::tick).toList());
    boolean oneLine = lines.size() == 1;
    Optional<Double> tail = oneLine && !metric.higherIsBetter() ? tail(series) : Optional.empty();
    for (Series one : series) {
      if (lines.contains(axis.other().of(one))) {
        double x =
            LineChart.column(Collections.binarySearch(columns, axis.of(one)), columns.size());
        String line =
            oneLine ? (tail.isEmpty() ? "" : "median") : axis.other().line(axis.other().of(one));
        plot.add(line, point(x, one, 50));
        tail.ifPresent(p -> plot.add("p" + Numbers.plain(p), point(x, one, p)));
        medianBand(one.cell(), verdicts).ifPresent(band -> plot.band(x - 3, x + 3, band));
      }
    }
    return plot.figure();
  }

  /** The furthest percentile that every cell kept. */
  private static Optional<Double> tail(List<Series> series) {
    return TAILS.stream()
        .filter(p -> series.stream().allMatch(s -> s.withheld() != null || supports(s, p)))
        .findFirst();
  }

  private static boolean supports(Series series, double percentile) {
    return series.samples().isEmpty()
        ? series.percentile(percentile).isPresent()
        : series.samples().size() >= Samples.neededFor(percentile);
  }

  private static LineChart.Point point(double x, Series series, double percentile) {
    OptionalDouble value = series.percentile(percentile);
    if (value.isEmpty()) {
      return new LineChart.Point(x, null, "");
    }
    String amount = FigureText.amount(value.getAsDouble(), series.cell().metric());
    return new LineChart.Point(x, value.getAsDouble(), series.cell().describe() + ": " + amount);
  }

  static Optional<Verdict.BandFigures> medianBand(Cell cell, List<Verdict> verdicts) {
    return verdicts.stream()
        .map(Verdict::band)
        .filter(band -> band != null && band.cell().equals(cell) && band.percentile() == 50)
        .findFirst();
  }
}
