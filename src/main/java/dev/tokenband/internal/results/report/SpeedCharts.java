package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;

/** Speed by context, and throughput and latency by concurrency, from the series of any file. */
final class SpeedCharts {
  // Each metric is drawn by context and by concurrency, except where that would add little.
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

  private final List<Series> all;
  private final List<Verdict> verdicts;
  private final ContextGroups contexts;

  private enum Axis {
    CONTEXT,
    CONCURRENCY;

    Axis other() {
      return this == CONTEXT ? CONCURRENCY : CONTEXT;
    }
  }

  private SpeedCharts(List<Series> series, List<Verdict> verdicts, ContextGroups contexts) {
    this.all = series.stream().filter(one -> one.cell().rate() == null).toList();
    this.verdicts = verdicts;
    this.contexts = contexts;
  }

  static List<LineChart.Figure> of(List<Series> series, List<Verdict> verdicts) {
    // A check-up's parts do different work, so no line runs from one to another.
    return series.stream()
        .collect(
            groupingBy(one -> Optional.ofNullable(one.cell().part()), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .flatMap(part -> new SpeedCharts(part, verdicts, ContextGroups.EXACT).charts().stream())
        .toList();
  }

  static List<LineChart.Figure> ofImported(List<Series> series) {
    return new SpeedCharts(series, List.of(), ContextGroups.of(series)).charts();
  }

  private List<LineChart.Figure> charts() {
    List<Metric> metrics = new ArrayList<>(List.of(Metric.values()));
    // Total throughput is what a test of several streams is mostly about, so it comes first.
    metrics.sort(Comparator.comparing(metric -> metric != Metric.AGGREGATE_DECODE));
    List<LineChart.Figure> charts = new ArrayList<>();
    for (Axis axis : Axis.values()) {
      for (Metric metric : metrics) {
        if (!(axis == Axis.CONTEXT ? NOT_BY_CONTEXT : NOT_BY_CONCURRENCY).contains(metric)) {
          inCharts(metric, axis)
              .forEach(series -> plot(metric, axis, series).ifPresent(charts::add));
        }
      }
    }
    return charts;
  }

  /** Lines beyond the number of colours go on in another chart. */
  private Collection<List<Series>> inCharts(Metric metric, Axis axis) {
    Map<Integer, List<Series>> charts = new TreeMap<>();
    List<Series> series =
        all.stream()
            .filter(one -> one.cell().metric() == metric)
            .sorted(
                Comparator.comparingInt((Series one) -> place(axis.other(), one))
                    .thenComparingInt(one -> place(axis, one)))
            .toList();
    List<Integer> lines = places(axis.other(), series);
    for (Series one : series) {
      int line = Collections.binarySearch(lines, place(axis.other(), one));
      charts.computeIfAbsent(line / LineChart.COLOURS, chart -> new ArrayList<>()).add(one);
    }
    return places(axis, series).size() < 2 ? List.of() : charts.values();
  }

  private Optional<LineChart.Figure> plot(Metric metric, Axis axis, List<Series> series) {
    List<Integer> columns = places(axis, series);
    String name =
        metric.label()
            + " by "
            + axis.name().toLowerCase(Locale.ROOT)
            + series.get(0).cell().partNote();
    LineChart plot =
        new LineChart(name, metric.unit() + (metric == Metric.DECODE ? " a stream" : ""));
    plot.columns(
        columns.stream()
            .map(place -> axis == Axis.CONTEXT ? contexts.name(place) : place.toString())
            .toList());
    boolean oneLine =
        places(axis.other(), all.stream().filter(one -> one.cell().metric() == metric).toList())
                .size()
            == 1;
    Optional<Double> tail = oneLine && !metric.higherIsBetter() ? tail(series) : Optional.empty();
    for (Series one : series) {
      double x =
          LineChart.column(Collections.binarySearch(columns, place(axis, one)), columns.size());
      plot.add(
          oneLine ? (tail.isEmpty() ? "" : "median") : lineName(axis.other(), one),
          point(x, one, 50));
      tail.ifPresent(p -> plot.add("p" + Numbers.plain(p), point(x, one, p)));
      medianBand(one.cell()).ifPresent(band -> plot.band(x - 3, x + 3, band));
    }
    return plot.figure();
  }

  private int place(Axis axis, Series series) {
    return axis == Axis.CONTEXT
        ? contexts.groupOf(series.cell().context())
        : series.cell().concurrency();
  }

  private List<Integer> places(Axis axis, List<Series> series) {
    return series.stream().map(one -> place(axis, one)).distinct().sorted().toList();
  }

  private String lineName(Axis axis, Series series) {
    return axis == Axis.CONTEXT
        ? "context " + contexts.name(place(axis, series))
        : Numbers.count(place(axis, series), "stream");
  }

  /** The furthest percentile that every cell kept. */
  static Optional<Double> tail(List<Series> series) {
    return TAILS.stream()
        .filter(p -> series.stream().allMatch(s -> s.withheld() != null || supports(s, p)))
        .findFirst();
  }

  private static boolean supports(Series series, double percentile) {
    return series.samples().isEmpty()
        ? series.percentile(percentile).isPresent()
        : series.samples().size() >= Samples.neededFor(percentile);
  }

  static LineChart.Point point(double x, Series series, double percentile) {
    OptionalDouble value = series.percentile(percentile);
    if (value.isEmpty()) {
      return new LineChart.Point(x, null, "");
    }
    String amount = FigureText.amount(value.getAsDouble(), series.cell().metric());
    return new LineChart.Point(x, value.getAsDouble(), series.cell().describe() + ": " + amount);
  }

  private Optional<Verdict.BandFigures> medianBand(Cell cell) {
    return verdicts.stream()
        .map(Verdict::band)
        .filter(band -> band != null && band.cell().equals(cell) && band.percentile() == 50)
        .findFirst();
  }
}
