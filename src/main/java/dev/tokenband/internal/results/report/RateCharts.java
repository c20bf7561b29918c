package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Goodput and latencies against the arrival rate at one context, with the SLO and the capacity. */
final class RateCharts {
  /** A limit this many times over every figure is only named, or it would flatten the lines. */
  private static final double FARTHEST_LIMIT = 8;

  private final List<Series> series;
  private final Optional<Verdict.SloFigures> slo;
  private final String place;
  private final AxisScale rates;

  private RateCharts(List<Series> series, List<Verdict> verdicts, String place) {
    this.series = series;
    this.place = place;
    slo = verdicts.stream().flatMap(verdict -> Stream.ofNullable(verdict.slo())).findFirst();
    rates =
        AxisScale.covering(
            series.stream().mapToDouble(one -> requireNonNullElse(one.cell().rate(), 0.0)));
  }

  static List<LineChart.Figure> of(List<Series> series, List<Verdict> verdicts) {
    Map<Integer, List<Series>> byContext =
        series.stream()
            .filter(one -> one.cell().rate() != null || one.cell().metric() == Metric.CAPACITY)
            .collect(
                Collectors.groupingBy(
                    one -> one.cell().context(), TreeMap::new, Collectors.toList()));
    List<LineChart.Figure> figures = new ArrayList<>();
    byContext.forEach(
        (context, own) ->
            figures.addAll(
                new RateCharts(own, verdicts, byContext.size() > 1 ? " at " + context : "")
                    .figures()));
    return figures;
  }

  private List<LineChart.Figure> figures() {
    return Stream.of(
            goodput(),
            share(),
            latency(Metric.TTFT_MS, slo.map(Verdict.SloFigures::ttftMs)),
            latency(Metric.TPOT_MS, slo.map(Verdict.SloFigures::tpotMs)),
            latency(Metric.LATENCY_MS, slo.map(Verdict.SloFigures::latencyMs)))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<LineChart.Figure> goodput() {
    LineChart plot = chart("goodput", Metric.GOODPUT.unit());
    byRate(Metric.GOODPUT).forEach(one -> plot.add("goodput", SpeedCharts.point(x(one), one, 50)));
    byRate(Metric.GOODPUT)
        .forEach(one -> plot.add("arrivals", new LineChart.Point(x(one), one.cell().rate(), "")));
    return plot.figure();
  }

  private Optional<LineChart.Figure> share() {
    Verdict.SloFigures limits = slo.orElse(null);
    if (limits == null
        || (limits.ttftMs() == null && limits.tpotMs() == null && limits.latencyMs() == null)) {
      return Optional.empty();
    }
    LineChart plot = chart("requests on time", "%");
    byRate(Metric.GOODPUT).forEach(one -> plot.add("", onTime(one)));
    double percent = 100 * limits.share();
    plot.level("slo", 0, 100, percent, "SLO " + AxisScale.label(percent) + "%");
    plot.stopAt(100);
    return plot.figure();
  }

  private LineChart.Point onTime(Series goodput) {
    Attainment seen = goodput.attainment();
    if (seen == null || seen.requests() == 0) {
      return new LineChart.Point(x(goodput), null, "");
    }
    String tip = seen.met() + " of " + seen.requests() + goodput.cell().where();
    return new LineChart.Point(x(goodput), 100 * seen.share(), tip);
  }

  private Optional<LineChart.Figure> latency(Metric metric, Optional<Double> limit) {
    List<Series> own = byRate(metric);
    LineChart plot = chart(metric.label(), metric.unit());
    own.forEach(one -> plot.add("median", SpeedCharts.point(x(one), one, 50)));
    Optional<Double> tail = SpeedCharts.tail(own);
    tail.ifPresent(
        p ->
            own.forEach(
                one -> plot.add("p" + Numbers.plain(p), SpeedCharts.point(x(one), one, p))));
    double highest =
        own.stream()
            .flatMapToDouble(one -> one.percentile(tail.orElse(50.0)).stream())
            .max()
            .orElse(0);
    limit.ifPresent(
        ms -> {
          String name = "SLO " + AxisScale.label(ms) + " ms";
          if (ms <= FARTHEST_LIMIT * highest) {
            plot.level("slo", 0, 100, ms, name);
          } else {
            plot.key("slo", name + ", far above");
          }
        });
    return plot.figure();
  }

  private LineChart chart(String name, String unit) {
    LineChart plot = new LineChart(name + place + " by arrivals a second", unit);
    rates.ticks().forEach(rate -> plot.tick(rates.at(rate), AxisScale.label(rate)));
    series.stream()
        .filter(one -> one.cell().metric() == Metric.CAPACITY)
        .flatMapToDouble(one -> one.median().stream())
        .forEach(
            rate ->
                plot.mark(rates.at(rate), "capacity " + AxisScale.label(rate) + " requests/s", ""));
    return plot;
  }

  /** Empty for a single rate: one point makes no chart. */
  private List<Series> byRate(Metric metric) {
    List<Series> own =
        series.stream()
            .filter(one -> one.cell().metric() == metric)
            .sorted(Comparator.comparingDouble(this::x))
            .toList();
    return own.size() < 2 ? List.of() : own;
  }

  private double x(Series one) {
    return rates.at(requireNonNull(one.cell().rate()));
  }
}
