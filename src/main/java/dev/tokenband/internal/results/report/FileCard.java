package dev.tokenband.internal.results.report;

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
    List<BarChart> bars,
    List<LineChart.Figure> figures,
    FigureTable table,
    List<SetupDetail> proof,
    List<SetupDetail> setup) {

  private static final int MOST_WARNINGS = 20;
  private static final int MOST_BARS = 40;

  static FileCard of(ResultFile file) {
    List<SetupDetail> setup = new ArrayList<>();
    file.settings().forEach((name, value) -> setup.add(new SetupDetail(name, value)));
    setup.add(new SetupDetail("file", UserPaths.shown(file.path())));
    List<LineChart.Figure> figures = SpeedCharts.ofImported(file.series());
    List<BarChart> bars = Stream.ofNullable(file.sweep()).map(SweepChart::of).toList();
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
        FigureTable.ofRows(file.rows()),
        SetupDetail.proof(file.facts()),
        setup);
  }

  /** A bar for each row, where the rows are different set-ups that no line chart can join. */
  private static List<BarChart> decodeByRow(ResultFile file) {
    List<BarChart.Value> rates =
        file.rows().stream()
            .map(
                row ->
                    new BarChart.Value(
                        row.label(), row.figure(Metric.AGGREGATE_DECODE), "c0", "plain", ""))
            .filter(rate -> rate.value() != null)
            .toList();
    return rates.size() < 2 || rates.size() > MOST_BARS
        ? List.of()
        : List.of(BarChart.of("decode of all streams in tok/s", rates));
  }
}
