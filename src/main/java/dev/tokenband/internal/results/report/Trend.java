package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Hashes;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One test across time and machines.
 *
 * @param machines the latest figure of each machine, where there are several
 * @param figures a chart for each figure and machine, with a mark where the server's build changed
 */
record Trend(
    String id,
    String name,
    String extent,
    List<BarChart> machines,
    List<LineChart.Figure> figures) {
  private static final int MOST_CELLS = 3;
  private static final int MOST_DOTS = 90;
  private static final double LABEL_WIDTH = 16;
  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("MMM d", Locale.ENGLISH).withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** For each test that has sound figures from more than one run. */
  static List<Trend> all(ReportContent content) {
    Set<List<Object>> seen = new HashSet<>();
    Map<List<String>, List<ReportedTest>> byTest =
        Stream.concat(content.tests().stream(), content.history().stream())
            .filter(entry -> seen.add(entry.runKey()))
            .collect(groupingBy(ReportedTest::testKey, LinkedHashMap::new, Collectors.toList()));
    return byTest.values().stream()
        .filter(runs -> runs.size() > 1)
        .map(runs -> of(runs.stream().sorted(Comparator.comparing(ReportedTest::started)).toList()))
        .filter(trend -> !trend.figures().isEmpty() || !trend.machines().isEmpty())
        .toList();
  }

  static String idOf(ReportedTest test) {
    return "trend-" + Hashes.sha256(test.testKey().toString()).substring(0, 10);
  }

  private static Trend of(List<ReportedTest> runs) {
    Map<String, List<ReportedTest>> byMachine =
        runs.stream().collect(groupingBy(ReportedTest::machine, TreeMap::new, Collectors.toList()));
    List<BarChart> machines = new ArrayList<>();
    List<LineChart.Figure> figures = new ArrayList<>();
    for (Cell cell : cells(runs)) {
      latest(cell, byMachine.values()).ifPresent(machines::add);
      byMachine.values().forEach(own -> overTime(cell, own).ifPresent(figures::add));
    }
    ReportedTest last = runs.get(runs.size() - 1);
    String extent =
        FigureText.count(runs.size(), "run")
            + " on "
            + FigureText.count(byMachine.size(), "machine");
    return new Trend(idOf(last), last.name(), extent, machines, figures);
  }

  /** What the latest sound run judged, worst first; or else its decode rates. */
  private static List<Cell> cells(List<ReportedTest> runs) {
    for (int i = runs.size() - 1; i >= 0; i--) {
      ReportedTest run = runs.get(i);
      List<Cell> sound = run.soundSeries().stream().map(Series::cell).toList();
      List<Cell> judged =
          run.verdicts().stream()
              .flatMap(v -> Stream.ofNullable(v.band()))
              .map(Verdict.BandFigures::cell)
              .filter(sound::contains)
              .toList();
      List<Cell> cells =
          judged.isEmpty()
              ? sound.stream().filter(c -> c.metric() == Metric.DECODE).toList()
              : judged;
      if (!cells.isEmpty()) {
        return cells.stream().distinct().limit(MOST_CELLS).toList();
      }
    }
    return List.of();
  }

  private static @Nullable Double value(ReportedTest run, Cell cell) {
    return run.soundSeries().stream()
        .filter(series -> series.cell().equals(cell))
        .findFirst()
        .map(series -> series.median().orElseThrow())
        .orElse(null);
  }

  private static Optional<BarChart> latest(Cell cell, Collection<List<ReportedTest>> machines) {
    List<ReportedTest> latest = machines.stream().map(runs -> runs.get(runs.size() - 1)).toList();
    if (latest.size() < 2) {
      return Optional.empty();
    }
    AxisScale scale =
        AxisScale.covering(
            latest.stream().mapToDouble(run -> requireNonNullElse(value(run, cell), 0.0)));
    List<BarChart.Row> rows = new ArrayList<>();
    for (ReportedTest run : latest) {
      String tone = run.status().tone();
      Double value = value(run, cell);
      SvgDrawing bar = BarChart.bar(scale, tone, value, List.of());
      rows.add(
          new BarChart.Row(
              "",
              0,
              run.machine(),
              tone,
              bar,
              FigureText.number(value),
              run.status().label() + " " + run.build(),
              ""));
    }
    String title = "latest " + cell.describe() + " in " + cell.metric().unit();
    return Optional.of(new BarChart(title, "", rows, BarChart.axis(scale, AxisScale::label)));
  }

  private static Optional<LineChart.Figure> overTime(Cell cell, List<ReportedTest> runs) {
    if (runs.size() < 2) {
      return Optional.empty();
    }
    LineChart plot =
        new LineChart(cell.describe() + " on " + runs.get(0).machine(), cell.metric().unit());
    List<String> days = runs.stream().map(run -> DAY.format(run.started())).toList();
    boolean oneDay = Set.copyOf(days).size() == 1;
    plot.columns(oneDay ? runs.stream().map(run -> HOUR.format(run.started())).toList() : days, 5);
    double width = 100.0 / runs.size();
    for (int i = 0; i < runs.size(); i++) {
      ReportedTest run = runs.get(i);
      Double value = value(run, cell);
      String tip =
          String.join(
              " · ",
              FigureText.number(value),
              run.status().label(),
              run.build(),
              FigureText.time(run.started()));
      double x = LineChart.column(i, runs.size());
      if (run.passed()) {
        plot.add("", new LineChart.Point(x, value, runs.size() <= MOST_DOTS ? tip : ""));
      } else {
        plot.add("", new LineChart.Point(x, value, tip, run.status().tone()));
      }
      SpeedCharts.medianBand(cell, run.receipt().verdicts())
          .ifPresent(band -> plot.band(x - width / 2, x + width / 2, band));
    }
    markBuilds(plot, runs);
    return plot.figure();
  }

  /** From the newest back, since the newest builds are the ones to name where not all fit. */
  private static void markBuilds(LineChart plot, List<ReportedTest> runs) {
    Deque<Integer> changes = new ArrayDeque<>();
    for (int i = 0; i < runs.size(); i++) {
      String build = runs.get(i).buildIdentity();
      if (!build.isEmpty()
          && (changes.isEmpty() || !build.equals(runs.get(changes.element()).buildIdentity()))) {
        changes.push(i);
      }
    }
    double freeUpTo = 100;
    for (int i : changes) {
      double x = 100.0 * i / runs.size();
      plot.event(x, "new build", runs.get(i).build());
      if (x <= freeUpTo) {
        plot.note(x, runs.get(i).build());
        freeUpTo = x - LABEL_WIDTH;
      }
    }
  }
}
