package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An SLO at a single load: goodput and each wait against its own limit. */
final class SloChart {
  private SloChart() {}

  /** None where {@link RateCharts} draws several rates. */
  static List<BarChart> of(List<Series> series, List<Verdict> verdicts) {
    if (series.stream().flatMap(one -> Stream.ofNullable(one.cell().rate())).distinct().count()
        > 1) {
      return List.of();
    }
    return verdicts.stream()
        .flatMap(verdict -> Stream.ofNullable(verdict.slo()))
        .distinct()
        .map(slo -> of(slo, series))
        .filter(chart -> !chart.rows().isEmpty())
        .toList();
  }

  private static BarChart of(Verdict.SloFigures slo, List<Series> all) {
    List<BarChart.Row> rows = new ArrayList<>();
    for (Series series : all) {
      if (series.cell().where().equals(slo.cell().where())) {
        switch (series.cell().metric()) {
          case GOODPUT -> rows.addAll(0, goodput(series, slo.share()));
          case TTFT_MS -> waiting(series, slo.ttftMs(), slo.share()).ifPresent(rows::add);
          case TPOT_MS -> waiting(series, slo.tpotMs(), slo.share()).ifPresent(rows::add);
          case LATENCY_MS -> waiting(series, slo.latencyMs(), slo.share()).ifPresent(rows::add);
          default -> {}
        }
      }
    }
    return new BarChart(
        "against the SLO" + slo.cell().where(),
        "Each row has its own scale. Shaded: past the limit.",
        rows,
        new SvgDrawing());
  }

  private static List<BarChart.Row> goodput(Series series, double share) {
    Attainment seen = series.attainment();
    if (seen == null || series.median().isEmpty()) {
      return List.of();
    }
    SvgDrawing drawing =
        BarChart.bar(
            new AxisScale(0, 1, 1), seen.share() < share ? "bad" : "good", seen.share(), List.of());
    drawing.box("limit", 0, 0, 100 * share, 100, "");
    String note =
        "%s of %s requests on time; the SLO asks for %s"
            .formatted(seen.met(), seen.requests(), ChangeText.limit(share));
    return List.of(
        new BarChart.Row(
            "",
            0,
            "goodput",
            "plain",
            drawing,
            FigureText.amount(series.median().getAsDouble(), Metric.GOODPUT),
            "",
            note));
  }

  private static Optional<BarChart.Row> waiting(
      Series series, @Nullable Double limit, double share) {
    double percentile = series.percentile(100 * share).isPresent() ? 100 * share : 50;
    Metric metric = series.cell().metric();
    return series.percentile(percentile).stream()
        .mapToObj(
            wait -> {
              AxisScale scale =
                  AxisScale.covering(
                      DoubleStream.of(1.2 * Math.max(wait, requireNonNullElse(limit, 0.0))));
              SvgDrawing drawing =
                  BarChart.bar(
                      scale,
                      limit == null ? "plain" : wait > limit ? "bad" : "good",
                      wait,
                      List.of());
              if (limit != null) {
                drawing.box("limit", scale.at(limit), 0, 100, 100, "");
              }
              return new BarChart.Row(
                  "",
                  0,
                  "p" + AxisScale.label(percentile) + " " + metric.label(),
                  "plain",
                  drawing,
                  FigureText.amount(wait, metric),
                  "",
                  limit == null ? "no limit" : "limit " + AxisScale.label(limit) + " ms");
            })
        .findFirst();
  }
}
