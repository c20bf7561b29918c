package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Run;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A table of figures. The first and last columns hold words, the others numbers. */
record FigureTable(String title, List<String> head, List<Row> rows, int hidden) {
  private static final int MOST_ROWS = 300;

  record Row(List<TableCell> cells) {}

  /** It carries its heading, because a phone shows each row as a list. */
  record TableCell(String heading, String text) {}

  static FigureTable ofRuns(List<Run> runs) {
    return of(
        "Runs",
        List.of(
            "run",
            "prompt",
            "tokens",
            "decode tok/s",
            "prefill tok/s",
            "TTFT ms",
            "RSS MiB",
            "VRAM MiB",
            "status"),
        runs,
        run ->
            List.of(
                run.run() + " " + run.kind(),
                FigureText.whole(run.promptTokens()),
                FigureText.whole(run.outputTokens()),
                FigureText.number(run.decodeTokS()),
                FigureText.number(run.prefillTokS()),
                FigureText.number(run.ttftMs()),
                FigureText.whole(run.usage().peakRssMib()),
                FigureText.whole(run.usage().peakVramMib()),
                status(run)));
  }

  private static String status(Run run) {
    if (run.status().equals("withheld")) {
      return run.decode();
    }
    return run.status() + (run.disturbance() == null ? "" : ": " + run.disturbance());
  }

  static FigureTable ofLoads(List<Load> loads) {
    return of(
        "Windows",
        List.of(
            "streams",
            "context",
            "effective",
            "total tok/s",
            "tok/s a stream",
            "TTFT ms",
            "TPOT ms",
            "requests",
            "errors",
            "status"),
        loads,
        load ->
            List.of(
                FigureText.whole(load.concurrency()),
                FigureText.whole(load.contextTokens()),
                FigureText.number(load.effectiveConcurrency()),
                FigureText.number(load.decodeTokS()),
                FigureText.number(load.decodeTokSPerStream()),
                FigureText.number(load.ttftMs().get("50")),
                FigureText.number(load.tpotMs().get("50")),
                FigureText.whole(load.requests()),
                FigureText.whole(load.errors()),
                requireNonNullElse(
                    load.withheld(), load.capacityLimited() ? "capacity limited" : "ok")));
  }

  static FigureTable ofRows(List<ResultFile.Row> rows) {
    Map<String, Function<ResultFile.Row, String>> columns = new LinkedHashMap<>();
    columns.put("row", ResultFile.Row::label);
    columns.put("context", row -> FigureText.whole(row.contextTokens()));
    columns.put("streams", row -> FigureText.whole(row.concurrency()));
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
                      row -> FigureText.number(scatter(row, metric).percentiles().get(key))));
    }
    columns.put("note", row -> requireNonNullElse(row.note(), ""));
    return of(
        "Rows",
        List.copyOf(columns.keySet()),
        rows,
        row -> columns.values().stream().map(column -> column.apply(row)).toList());
  }

  private static String figure(ResultFile.Row row, Metric metric) {
    Double deviation = scatter(row, metric).deviation();
    return FigureText.number(row.figure(metric))
        + (deviation == null ? "" : " ± " + FigureText.number(deviation));
  }

  private static ResultFile.Scatter scatter(ResultFile.Row row, Metric metric) {
    return row.scatter().getOrDefault(metric, new ResultFile.Scatter(Map.of(), null));
  }

  /** Leaves out the columns that no row knows. */
  private static <T> FigureTable of(
      String title, List<String> head, List<T> items, Function<T, List<String>> cells) {
    List<List<String>> rows = items.stream().limit(MOST_ROWS).map(cells).toList();
    int[] known =
        IntStream.range(0, head.size())
            .filter(i -> rows.stream().anyMatch(row -> !row.get(i).equals(FigureText.UNKNOWN)))
            .toArray();

    return new FigureTable(
        title,
        Arrays.stream(known).mapToObj(head::get).toList(),
        rows.stream()
            .map(
                row ->
                    new Row(
                        Arrays.stream(known)
                            .mapToObj(i -> new TableCell(head.get(i), row.get(i)))
                            .toList()))
            .toList(),
        items.size() - rows.size());
  }
}
