package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.groupingBy;

import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Numbers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One test across time and machines.
 *
 * @param machines the latest figure of each machine, where there are several
 * @param figures a chart for each figure and kind of machine
 * @param changes the steps in all figures: the losses, then the gains, each with the newest first
 * @param undrawn how many figures without a step have no chart
 */
record Trend(
    String id,
    String name,
    String extent,
    List<BarChart> machines,
    List<LineChart.Figure> figures,
    List<TrendChange> changes,
    int undrawn) {
  private static final int MOST_STEADY_FIGURES = 4;
  private static final Comparator<TrendChange> LOSSES_FIRST =
      Comparator.comparing((TrendChange change) -> change.slowdown() <= 0)
          .thenComparing(change -> change.first().started(), Comparator.reverseOrder());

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

  static List<TrendChange> changes(List<Trend> trends) {
    return trends.stream().flatMap(trend -> trend.changes().stream()).sorted(LOSSES_FIRST).toList();
  }

  boolean changed() {
    return !changes.isEmpty();
  }

  private static Trend of(List<ReportedTest> runs) {
    Map<String, List<ReportedTest>> byMachine = grouped(runs, ReportedTest::machine);
    List<BarChart> machines = new ArrayList<>();
    List<LineChart.Figure> figures = new ArrayList<>();
    List<TrendChange> changes = new ArrayList<>();
    int steady = 0;
    for (TrendFigure figure : TrendFigure.of(runs)) {
      List<TrendChange> steps = new ArrayList<>();
      byMachine.forEach(
          (machine, own) ->
              steps.addAll(TrendChange.in(figure, own, byMachine.size() > 1 ? machine : "")));
      changes.addAll(steps);
      steady += steps.isEmpty() ? 1 : 0;
      if (!steps.isEmpty() || steady <= MOST_STEADY_FIGURES) {
        if (byMachine.size() > 1) {
          machines.add(latest(figure, byMachine.values()));
        }
        sharingAChart(runs)
            .forEach(own -> TrendChart.of(figure, own, steps).ifPresent(figures::add));
      }
    }
    changes.sort(LOSSES_FIRST);
    ReportedTest last = runs.get(runs.size() - 1);
    String extent =
        Numbers.count(runs.size(), "run")
            + " on "
            + Numbers.count(byMachine.size(), "machine")
            + ", the last on "
            + last.day();
    return new Trend(
        idOf(last),
        last.name(),
        extent,
        machines,
        figures,
        changes,
        Math.max(0, steady - MOST_STEADY_FIGURES));
  }

  /** Machines of one kind, as many at a time as there are colours. */
  private static List<List<ReportedTest>> sharingAChart(List<ReportedTest> runs) {
    List<List<ReportedTest>> charts = new ArrayList<>();
    for (List<ReportedTest> ofKind : grouped(runs, ReportedTest::kind).values()) {
      List<String> names = ofKind.stream().map(ReportedTest::machine).distinct().toList();
      charts.addAll(
          grouped(ofKind, run -> names.indexOf(run.machine()) / LineChart.COLOURS).values());
    }
    return charts;
  }

  private static <K extends Comparable<K>> Map<K, List<ReportedTest>> grouped(
      List<ReportedTest> runs, Function<ReportedTest, K> key) {
    return runs.stream().collect(groupingBy(key, TreeMap::new, Collectors.toList()));
  }

  private static BarChart latest(TrendFigure figure, Collection<List<ReportedTest>> machines) {
    List<BarChart.Value> latest = new ArrayList<>();
    Instant newest =
        machines.stream()
            .map(runs -> runs.get(runs.size() - 1).started())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    for (List<ReportedTest> runs : machines) {
      ReportedTest run = runs.get(runs.size() - 1);
      boolean old = Duration.between(run.started(), newest).toDays() > 1;
      String tone = old && run.passed() ? "plain" : run.status().tone();
      String status =
          run.status().label() + " " + run.build() + (old ? ", last run on " + run.day() : "");
      latest.add(new BarChart.Value(run.machine(), figure.in(run), tone, tone, status));
    }
    return BarChart.of("latest " + figure.name() + " in " + figure.unit(), latest);
  }
}
