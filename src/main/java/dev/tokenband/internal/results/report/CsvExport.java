package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** One row for each measured cell, for spreadsheets. What is not known stays empty. */
final class CsvExport {
  private static final int SCHEMA_VERSION = 1;
  private static final String HEADER =
      "test,label,outcome,started,machine,build,model,"
          + "metric,unit,context_tokens,concurrency,samples,value,min,max,note,schema_version\n";

  // All text is quoted. Otherwise a spreadsheet that splits at semicolons could find a formula in
  // it.
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setQuoteMode(org.apache.commons.csv.QuoteMode.NON_NUMERIC).get();

  private CsvExport() {}

  static String of(ReportContent content) {
    StringBuilder csv = new StringBuilder(HEADER);
    for (ReportedTest test : content.tests()) {
      List<String> source =
          List.of(
              test.fullName(),
              test.label(),
              test.status().label(),
              test.receipt().started(),
              test.kind(),
              test.build(),
              test.model());
      test.receipt().series().forEach(series -> csv.append(row(source, figures(series))));
      if (test.receipt().series().isEmpty()) {
        csv.append(row(source, onlyNote(test.headline())));
      }
    }
    for (ResultFile file : content.files()) {
      for (ResultFile.Row row : file.rows()) {
        List<String> source =
            List.of(UserPaths.shown(file.path()), row.label(), "", "", "", "", "");
        figures(row).forEach(figures -> csv.append(row(source, figures)));
      }
    }
    return csv.toString();
  }

  private static List<Object> figures(Series series) {
    Cell cell = series.cell();
    List<Double> samples = series.withheld() == null ? series.samples() : List.of();
    return List.of(
        cell.metric().name(),
        cell.metric().unit(),
        cell.context() > 0 ? cell.context() : "",
        cell.concurrency(),
        series.count(),
        number(series.median()),
        number(samples.stream().mapToDouble(value -> value).min()),
        number(samples.stream().mapToDouble(value -> value).max()),
        requireNonNullElse(series.withheld(), requireNonNullElse(series.caveat(), "")));
  }

  /** By row, since one cell of such a file may hold several set-ups. */
  private static List<List<Object>> figures(ResultFile.Row row) {
    String note = requireNonNullElse(row.note(), "");
    List<List<Object>> figures = new ArrayList<>();
    row.figures()
        .forEach(
            (metric, value) ->
                figures.add(
                    List.of(
                        metric.name(),
                        metric.unit(),
                        Objects.<Object>requireNonNullElse(row.contextTokens(), ""),
                        Objects.<Object>requireNonNullElse(row.concurrency(), ""),
                        "",
                        number(OptionalDouble.of(value)),
                        "",
                        "",
                        note)));
    return figures.isEmpty() ? List.of(onlyNote(note)) : figures;
  }

  private static List<Object> onlyNote(String note) {
    return List.of("", "", "", "", "", "", "", "", note);
  }

  private static Object number(OptionalDouble value) {
    return value.isPresent() ? new BigDecimal(Numbers.fixed(value.getAsDouble(), 3)) : "";
  }

  private static String row(List<String> source, List<Object> figures) {
    Stream<Object> cells =
        Stream.of(source, figures, List.of(SCHEMA_VERSION)).flatMap(List::stream);
    return FORMAT.format(
            cells
                .map(cell -> cell instanceof String text ? TextTable.inertCell(text) : cell)
                .toArray())
        + "\n";
  }
}
