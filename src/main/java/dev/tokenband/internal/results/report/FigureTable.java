package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A table of figures. The first and last columns hold words, the others numbers. */
record FigureTable(String title, List<String> head, List<Row> rows, int hidden) {
  private static final int MOST_ROWS = 300;

  record Row(List<String> cells) {}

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
    List<Metric> metrics = ResultFile.Row.metricsOf(rows);
    List<String> head = new ArrayList<>(List.of("row", "context", "streams"));
    metrics.forEach(metric -> head.add(metric.label() + " " + metric.unit()));
    head.add("note");
    return of("Rows", head, rows, row -> cells(row, metrics));
  }

  private static List<String> cells(ResultFile.Row row, List<Metric> metrics) {
    List<String> cells = new ArrayList<>();
    cells.add(row.label());
    cells.add(FigureText.whole(row.contextTokens()));
    cells.add(FigureText.whole(row.concurrency()));
    metrics.forEach(metric -> cells.add(FigureText.number(row.figure(metric))));
    cells.add(requireNonNullElse(row.note(), ""));
    return cells;
  }

  /** Leaves out the columns that no row knows. */
  private static <T> FigureTable of(
      String title, List<String> head, List<T> items, Function<T, List<String>> cells) {
    List<List<String>> rows = items.stream().limit(MOST_ROWS).map(cells).toList();
    int[] known =
        IntStream.range(0, head.size())
            .filter(i -> rows.stream().anyMatch(row -> !row.get(i).equals(FigureText.UNKNOWN)))
            .toArray();
    UnaryOperator<List<String>> narrowed = row -> Arrays.stream(known).mapToObj(row::get).toList();
    return new FigureTable(
        title,
        narrowed.apply(head),
        rows.stream().map(narrowed).map(Row::new).toList(),
        items.size() - rows.size());
  }
}
