package dev.tokenband.internal.results.report;

import static dev.tokenband.internal.results.report.FigureText.number;
import static dev.tokenband.internal.results.report.FigureText.whole;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A table of figures. The first and last columns hold words, the others numbers. */
record FigureTable(String title, List<String> head, List<Row> rows, int hidden) {
  private static final int MOST_ROWS = 300;

  record Row(List<TableCell> cells) {}

  /** It carries its heading, because a phone shows each row as a list. */
  record TableCell(String heading, String text) {}

  static FigureTable ofRuns(List<Run> runs) {
    Map<String, Function<Run, String>> columns = new LinkedHashMap<>();
    columns.put("run", run -> run.run() + " " + run.kind());
    columns.put("prompt", run -> whole(run.promptTokens()));
    columns.put("tokens", run -> whole(run.outputTokens()));
    columns.put("decode tok/s", run -> number(run.decodeTokS()));
    columns.put("prefill tok/s", run -> number(run.prefillTokS()));
    columns.put("TTFT ms", run -> number(run.ttftMs()));
    columns.put("RSS MiB", run -> whole(run.usage().peakRssMib()));
    columns.put("VRAM MiB", run -> whole(run.usage().peakVramMib()));
    columns.put("status", FigureTable::status);
    return of("Runs", runs, columns);
  }

  private static String status(Run run) {
    if (run.status().equals(Run.WITHHELD)) {
      return run.decode();
    }
    return run.status() + (run.disturbance() == null ? "" : ": " + run.disturbance());
  }

  static FigureTable ofLoads(List<Load> loads) {
    Map<String, Function<Load, String>> columns = new LinkedHashMap<>();
    columns.put("streams", load -> whole(load.concurrency()));
    columns.put("context", load -> whole(load.contextTokens()));
    columns.put("effective", load -> number(load.effectiveConcurrency()));
    columns.put("total tok/s", load -> number(load.decodeTokS()));
    columns.put("tok/s a stream", load -> number(load.decodeTokSPerStream()));
    columns.put("TTFT ms", load -> number(load.ttftMs().get("50")));
    columns.put("TPOT ms", load -> number(load.tpotMs().get("50")));
    columns.put("requests", load -> whole(load.requests()));
    columns.put("errors", load -> whole(load.errors()));
    columns.put(
        "status",
        load ->
            requireNonNullElse(
                load.withheld(), load.capacityLimited() ? "capacity limited" : "ok"));
    return of("Windows", loads, columns);
  }

  static FigureTable ofRows(List<ResultFile.Row> rows) {
    Map<String, Function<ResultFile.Row, String>> columns = new LinkedHashMap<>();
    columns.put("row", ResultFile.Row::label);
    columns.put("context", row -> whole(row.contextTokens()));
    columns.put("streams", row -> whole(row.concurrency()));
    for (Metric metric : ResultFile.Row.metricsOf(rows)) {
      String name = metric.label() + " " + metric.unit();
      columns.put(name, row -> figure(row, metric));
      rows.stream()
          .flatMap(row -> scatter(row, metric).percentiles().keySet().stream())
          .distinct()
          .filter(key -> Double.parseDouble(key) > 50)
          .sorted(Comparator.comparingDouble(Double::parseDouble))
          .forEach(
              key ->
                  columns.put(
                      "p" + key + " " + name,
                      row -> number(scatter(row, metric).percentiles().get(key))));
    }
    columns.put("note", row -> requireNonNullElse(row.note(), ""));
    return of("Rows", rows, columns);
  }

  private static String figure(ResultFile.Row row, Metric metric) {
    Double deviation = scatter(row, metric).deviation();
    return number(row.figure(metric)) + (deviation == null ? "" : " ± " + number(deviation));
  }

  private static ResultFile.Scatter scatter(ResultFile.Row row, Metric metric) {
    return row.scatter().getOrDefault(metric, new ResultFile.Scatter(Map.of(), null));
  }

  /** Leaves out the columns that no row knows. */
  private static <T> FigureTable of(
      String title, List<T> items, Map<String, Function<T, String>> columns) {
    List<T> shown = items.stream().limit(MOST_ROWS).toList();
    columns
        .values()
        .removeIf(column -> shown.stream().map(column).allMatch(FigureText.UNKNOWN::equals));
    List<Row> rows = new ArrayList<>();
    for (T item : shown) {
      List<TableCell> cells = new ArrayList<>();
      columns.forEach((heading, column) -> cells.add(new TableCell(heading, column.apply(item))));
      rows.add(new Row(cells));
    }
    return new FigureTable(title, List.copyOf(columns.keySet()), rows, items.size() - rows.size());
  }
}
