package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.results.receipt.VoidedPoints;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** One row for each measured cell, for spreadsheets. What is not known stays empty. */
final class CsvExport {
  private static final int SCHEMA_VERSION = 2;
  private static final String COLUMNS =
      "test,label,outcome,started,machine,build,model,"
          + "metric,unit,context_tokens,concurrency,samples,value,min,max,note,schema_version,rate,part";

  // All text is quoted, or a spreadsheet that splits at semicolons could find a formula in it.
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setQuoteMode(QuoteMode.NON_NUMERIC).get();

  private CsvExport() {}

  static String of(ReportContent content) {
    List<String> columns = List.of(COLUMNS.split(","));
    return Stream.concat(
            content.tests().stream().flatMap(CsvExport::rows),
            content.files().stream()
                .flatMap(file -> file.rows().stream().flatMap(row -> rows(file, row))))
        .map(row -> row.put("schema_version", SCHEMA_VERSION).line(columns))
        .collect(joining("", COLUMNS + "\n", ""));
  }

  private static Stream<Row> rows(ReportedTest test) {
    List<Series> series = VoidedPoints.withhold(test.receipt());
    return series.isEmpty()
        ? Stream.of(about(test).put("note", test.headline()))
        : series.stream().map(one -> withFigures(about(test), one));
  }

  private static Row about(ReportedTest test) {
    return new Row()
        .put("test", test.fullName())
        .put("label", test.label())
        .put("outcome", test.status().label())
        .put("started", test.receipt().started())
        .put("machine", test.kind())
        .put("build", test.build())
        .put("model", test.model());
  }

  private static Row withFigures(Row row, Series series) {
    Cell cell = series.cell();
    series.median().ifPresent(median -> row.putFigure("value", median));
    if (series.withheld() == null && !series.samples().isEmpty()) {
      row.putFigure("min", Collections.min(series.samples()));
      row.putFigure("max", Collections.max(series.samples()));
    }
    return row.putMetric(cell.metric())
        .put("context_tokens", cell.context() > 0 ? cell.context() : null)
        .put("concurrency", cell.concurrency())
        .put("rate", cell.rate() == null ? null : new BigDecimal(Numbers.plain(cell.rate())))
        .put("part", cell.part())
        .put("samples", series.count())
        .put("note", series.withheld() == null ? series.caveat() : series.withheld());
  }

  /** Another tool's file goes by its rows, since one of its cells may hold several set-ups. */
  private static Stream<Row> rows(ResultFile file, ResultFile.Row source) {
    return source.figures().isEmpty()
        ? Stream.of(about(file, source))
        : source.figures().entrySet().stream()
            .map(
                figure ->
                    about(file, source)
                        .putMetric(figure.getKey())
                        .put("context_tokens", source.contextTokens())
                        .put("concurrency", source.concurrency())
                        .putFigure("value", figure.getValue()));
  }

  private static Row about(ResultFile file, ResultFile.Row source) {
    return new Row()
        .put("test", UserPaths.shown(file.path()))
        .put("label", source.label())
        .put("note", source.note());
  }

  /** The cells of one line, by the names of their columns. */
  private static final class Row {
    private final Map<String, Object> cells = new HashMap<>();

    Row put(String column, @Nullable Object value) {
      if (value != null) {
        cells.put(column, value instanceof String text ? TextTable.inertCell(text) : value);
      }
      return this;
    }

    Row putMetric(Metric metric) {
      return put("metric", metric.name()).put("unit", metric.unit());
    }

    Row putFigure(String column, double value) {
      return put(column, new BigDecimal(Numbers.fixed(value, 3)));
    }

    String line(List<String> columns) {
      return FORMAT.format(columns.stream().map(name -> cells.getOrDefault(name, "")).toArray())
          + "\n";
    }
  }
}
