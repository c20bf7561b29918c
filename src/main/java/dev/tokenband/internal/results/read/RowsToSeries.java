package dev.tokenband.internal.results.read;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes one series for each cell. Rows are combined only if they repeat the same measurement. */
final class RowsToSeries {
  private RowsToSeries() {}

  static List<Series> of(List<ParsedRow> entries, Map<ParsedRow, String> labels) {
    Map<Cell, List<ParsedRow>> cells = new LinkedHashMap<>();
    for (ParsedRow entry : entries) {
      for (Metric metric : entry.metrics()) {
        cells.computeIfAbsent(entry.cell(metric), cell -> new ArrayList<>()).add(entry);
      }
    }
    Map<Cell, ParsedRow> failed = failedWithoutContext(entries);
    return cells.entrySet().stream()
        .map(cell -> pool(cell.getKey(), cell.getValue(), failed, labels))
        .toList();
  }

  /** A run that gave no figure shows no prompt's length, so it may belong to any context. */
  private static Map<Cell, ParsedRow> failedWithoutContext(List<ParsedRow> entries) {
    Map<Cell, ParsedRow> failed = new HashMap<>();
    for (ParsedRow entry : entries) {
      if (entry.context == null && entry.figures.isEmpty()) {
        entry.metrics().forEach(metric -> failed.putIfAbsent(entry.cell(metric), entry));
      }
    }
    return failed;
  }

  private static Series pool(
      Cell cell,
      List<ParsedRow> rows,
      Map<Cell, ParsedRow> failedWithoutContext,
      Map<ParsedRow, String> labels) {
    ParsedRow first = rows.get(0);
    Optional<ParsedRow> unlike =
        rows.stream().filter(row -> !row.settings.equals(first.settings)).findFirst();
    if (unlike.isPresent()) {
      return Series.withheld(
          cell,
          ("%s measure unlike things, such as \"%s\" and \"%s\". Select rows by words of their"
                  + " labels, or by number, as in \"row %s\"")
              .formatted(
                  ResultPhrases.rows(rows),
                  labels.get(first),
                  labels.get(unlike.get()),
                  first.number));
    }
    Metric metric = cell.metric();
    for (ParsedRow row : rows) {
      if (row.unfit.containsKey(metric)) {
        return Series.withheld(cell, "row " + row.number + ": " + row.unfit.get(metric));
      }
    }
    ParsedRow failed = failedWithoutContext.get(new Cell(metric, 0, cell.concurrency()));
    if (failed != null) {
      return Series.withheld(
          cell,
          "row %s may have run at this context too: %s. To leave it out, select rows, as in \"row %s\""
              .formatted(failed.number, failed.unfit.get(metric), first.number));
    }
    List<ParsedRow.Figure> figures =
        rows.stream().map(row -> requireNonNull(row.figures.get(metric))).toList();
    List<Double> values = figures.stream().map(ParsedRow.Figure::value).toList();
    String caveat = first.caveats.get(metric);
    if (rows.size() > 1) {
      String pooled =
          "%s pooled, %s apart"
              .formatted(
                  ResultPhrases.rows(rows), Numbers.percent(ResultPhrases.spread(values), 0));
      return Series.of(cell, values).withCaveat(caveat == null ? pooled : caveat + "; " + pooled);
    }
    ParsedRow.Figure only = figures.get(0);
    Series series =
        only.percentiles().isEmpty()
            ? Series.of(cell, values)
            : Series.summarized(cell, Math.max(1, only.count()), only.percentiles());
    return series.withCaveat(caveat);
  }
}
