package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Turn;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * TTFT and cache hits by the turn of a chat, each the median of the runs, with a line a context.
 */
final class TurnCharts {
  private TurnCharts() {}

  static List<LineChart.Figure> of(List<Run> runs) {
    Map<Integer, Map<Integer, List<Turn>>> byContext = new TreeMap<>();
    for (Run run : runs) {
      if (run.turns() != null && run.status().equals(Run.OK)) {
        Map<Integer, List<Turn>> own =
            byContext.computeIfAbsent(run.context(), context -> new TreeMap<>());
        run.turns()
            .forEach(
                turn -> own.computeIfAbsent(turn.turn(), number -> new ArrayList<>()).add(turn));
      }
    }
    LineChart hits = new LineChart("cache hits by turn", "% of the tokens seen before");
    hits.stopAt(100);
    return Stream.of(
            plot(
                new LineChart("TTFT by turn", "ms"),
                "ms",
                byContext,
                turn -> Optional.of(turn.ttftMs())),
            plot(
                hits,
                "%",
                byContext,
                turn -> Optional.ofNullable(turn.cacheHitRate()).map(rate -> 100 * rate)))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<LineChart.Figure> plot(
      LineChart plot,
      String unit,
      Map<Integer, Map<Integer, List<Turn>>> byContext,
      Function<Turn, Optional<Double>> figure) {
    List<Integer> columns =
        byContext.values().stream()
            .flatMap(turns -> turns.keySet().stream())
            .distinct()
            .sorted()
            .toList();

    plot.columns(columns.stream().map(String::valueOf).toList());
    byContext.forEach(
        (context, turns) ->
            turns.forEach(
                (number, repeats) -> {
                  List<Double> values =
                      repeats.stream().flatMap(turn -> figure.apply(turn).stream()).toList();
                  Double median = values.isEmpty() ? null : Samples.percentile(values, 50);
                  plot.add(
                      byContext.size() > 1 ? "context " + context : "",
                      new LineChart.Point(
                          LineChart.column(columns.indexOf(number), columns.size()),
                          median,
                          "turn " + number + ": " + FigureText.number(median) + " " + unit));
                }));
    return plot.figure();
  }
}
