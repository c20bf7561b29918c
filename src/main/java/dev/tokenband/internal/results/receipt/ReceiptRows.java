package dev.tokenband.internal.results.receipt;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Numbers;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A receipt's series as table rows, each figure a median. */
public final class ReceiptRows {
  private ReceiptRows() {}

  /** One row for each context and load. */
  public static List<ResultFile.Row> of(List<Series> series) {
    return points(series).values().stream().map(ReceiptRows::row).toList();
  }

  /** The series of each context and load, keyed by the cell that decode has there. */
  public static Map<Cell, List<Series>> points(List<Series> series) {
    return series.stream()
        .collect(groupingBy(one -> one.cell().with(Metric.DECODE), LinkedHashMap::new, toList()));
  }

  public static ResultFile.Row row(List<Series> point) {
    Cell cell = point.get(0).cell();
    Map<Metric, Double> medians = new EnumMap<>(Metric.class);
    Set<String> notes = new LinkedHashSet<>();
    for (Series series : point) {
      series.median().ifPresent(median -> medians.put(series.cell().metric(), median));
      String why = series.withheld();
      if (why != null) {
        notes.add(why.startsWith("withheld") ? why : "withheld: " + why);
      } else if (series.caveat() != null) {
        notes.add(series.caveat());
      }
    }
    Double oneStream = medians.get(Metric.DECODE);
    if (cell.concurrency() == 1 && oneStream != null) {
      medians.putIfAbsent(Metric.AGGREGATE_DECODE, oneStream);
    }
    return new ResultFile.Row(
        "median"
            + (cell.rate() == null ? "" : " at " + Numbers.plain(cell.rate()) + " requests/s")
            + cell.partNote(),
        cell.context() > 0 ? cell.context() : null,
        cell.concurrency() > 0 ? cell.concurrency() : null,
        medians,
        notes.isEmpty() ? null : String.join("; ", notes));
  }
}
