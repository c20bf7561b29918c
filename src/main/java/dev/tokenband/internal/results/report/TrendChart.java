package dev.tokenband.internal.results.report;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One figure over time, with a line for each machine and a mark at each step. */
final class TrendChart {
  private static final int MOST_BUILD_MARKS = 8;

  /** The share of a phone's axis that a label above it needs, in percent. */
  private static final double LABEL_WIDTH = 22;

  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("MMM d", Locale.ENGLISH).withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final TrendFigure figure;
  private final List<ReportedTest> runs;
  private final LineChart plot;
  private final List<Double> labelled = new ArrayList<>();

  private TrendChart(TrendFigure figure, List<ReportedTest> runs, String place) {
    this.figure = figure;
    this.runs = runs;
    plot = new LineChart(figure.name() + " on " + place, figure.unit());
  }

  /** The runs are of one kind of machine, oldest first. */
  static Optional<LineChart.Figure> of(
      TrendFigure figure, List<ReportedTest> runs, List<TrendChange> changes) {
    if (runs.size() < 2) {
      return Optional.empty();
    }
    boolean several = runs.stream().map(ReportedTest::machine).distinct().count() > 1;
    TrendChart chart =
        new TrendChart(figure, runs, several ? runs.get(0).kind() : runs.get(0).machine());
    chart.addRuns(several);
    for (int i = changes.size() - 1; i >= 0; i--) {
      chart.addChange(changes.get(i));
    }
    if (!several) {
      chart.addBuilds();
    }
    return chart.plot.figure();
  }

  private void addRuns(boolean named) {
    plot.fit();
    boolean oneDay = runs.get(0).day().equals(runs.get(runs.size() - 1).day());
    plot.columns(runs.stream().map(run -> (oneDay ? HOUR : DAY).format(run.started())).toList());
    for (int i = 0; i < runs.size(); i++) {
      ReportedTest run = runs.get(i);
      Double value = figure.in(run);
      String tip =
          String.join(
              " · ",
              FigureText.number(value),
              run.status().label(),
              run.build(),
              FigureText.time(run.started()));
      plot.add(
          named ? run.machine() : "",
          new LineChart.Point(
              LineChart.column(i, runs.size()),
              value,
              tip,
              run.passed() ? "" : run.status().tone()));
      double left = leftOf(i);
      double right = leftOf(i + 1);
      figure.band(run).ifPresent(band -> plot.band(left, right, band));
    }
  }

  private void addChange(TrendChange change) {
    int index = runs.indexOf(change.first());
    if (index >= 0) {
      plot.mark(leftOf(index), "change", change.sentence());
      label(
          leftOf(index),
          change.last().buildIdentity().equals(change.first().buildIdentity())
              ? DAY.format(change.first().started())
              : change.first().build());
    }
  }

  /** Where every night has a new build, marks would only hide the line. */
  private void addBuilds() {
    Deque<Integer> newestFirst = new ArrayDeque<>();
    for (int i = 0; i < runs.size(); i++) {
      String build = runs.get(i).buildIdentity();
      if (!build.isEmpty()
          && (newestFirst.isEmpty()
              || !build.equals(runs.get(newestFirst.element()).buildIdentity()))) {
        newestFirst.push(i);
      }
    }
    if (newestFirst.size() <= MOST_BUILD_MARKS) {
      for (int i : newestFirst) {
        plot.event(leftOf(i), "new build", runs.get(i).build());
        label(leftOf(i), runs.get(i).build());
      }
    }
  }

  /** The first label in a place keeps it. One near the right end lies left of its mark. */
  private void label(double x, String text) {
    boolean fitsRight = x + LABEL_WIDTH <= 100;
    double start = fitsRight ? x : x - LABEL_WIDTH;
    if (labelled.stream().allMatch(taken -> Math.abs(taken - start) >= LABEL_WIDTH)) {
      plot.note(x, text, fitsRight);
      labelled.add(start);
    }
  }

  private double leftOf(int index) {
    return 100.0 * index / runs.size();
  }
}
