package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.results.read.ResultAudit;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Another tool's result file on the page. It carries no expectation, so it is never judged. */
record FileCard(
    String name,
    String content,
    List<String> warnings,
    List<Bars> bars,
    List<Plot.Figure> figures,
    Table table,
    List<Fact> proof,
    List<Fact> setup) {

  private static final int MOST_WARNINGS = 20;
  private static final int MOST_BARS = 40;

  static FileCard of(ResultFile file) {
    List<Fact> setup = new ArrayList<>();
    file.settings().forEach((name, value) -> setup.add(new Fact(name, value)));
    setup.add(new Fact("file", UserPaths.shown(file.path())));
    List<Plot.Figure> figures = SpeedCharts.of(file.series(), List.of());
    List<Bars> bars = Stream.ofNullable(file.sweep()).map(SweepChart::of).toList();
    // The audit reads the file again, which a pipe does not allow.
    List<String> doubts =
        Files.isRegularFile(file.path()) ? ResultAudit.of(file.path()).findings() : List.of();
    return new FileCard(
        file.label(),
        FigureText.content(file),
        Stream.concat(doubts.stream(), file.warnings().stream())
            .distinct()
            .limit(MOST_WARNINGS)
            .toList(),
        bars.isEmpty() && figures.isEmpty() ? decodeByRow(file) : bars,
        figures,
        Table.ofRows(file.rows()),
        Fact.proof(file.facts()),
        setup);
  }

  /** For a file of several set-ups, whose rows make no one line. */
  private static List<Bars> decodeByRow(ResultFile file) {
    List<ResultFile.Row> rows =
        file.rows().stream().filter(row -> row.figure(Metric.AGGREGATE_DECODE) != null).toList();
    if (rows.size() < 2 || rows.size() > MOST_BARS) {
      return List.of();
    }
    Scale scale =
        Scale.covering(
            rows.stream().mapToDouble(row -> requireNonNull(row.figure(Metric.AGGREGATE_DECODE))));
    List<Bars.Row> bars = new ArrayList<>();
    for (ResultFile.Row row : rows) {
      Drawing bar = Bars.bar(scale, "c0", row.figure(Metric.AGGREGATE_DECODE), List.of());
      bars.add(
          new Bars.Row(
              "",
              0,
              row.label(),
              "plain",
              bar,
              FigureText.number(row.figure(Metric.AGGREGATE_DECODE)),
              "",
              ""));
    }
    return List.of(
        new Bars("decode of all streams in tok/s", "", bars, Bars.axis(scale, Scale::label)));
  }
}
