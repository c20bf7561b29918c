package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Turn;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * TTFT and cache hits by the turn of a chat, each the median of the runs, with a line a context.
 */
final class TurnCharts {
  /** By context, then by the turn's number: that turn in each run. */
  private final Map<Integer, Map<Integer, List<Turn>>> turns = new TreeMap<>();

  private TurnCharts() {}

  static List<LineChart.Figure> of(List<Run> runs) {
    TurnCharts charts = new TurnCharts();
    runs.stream().filter(run -> run.status().equals(Run.OK)).forEach(charts::add);
    LineChart ttft = new LineChart("TTFT by turn", "ms");
    charts.draw(ttft, "ms", Turn::ttftMs);
    LineChart hits = new LineChart("cache hits by turn", "% of the tokens seen before");
    hits.stopAt(100);
    charts.draw(hits, "%", turn -> turn.cacheHitRate() == null ? null : 100 * turn.cacheHitRate());
    return Stream.of(ttft, hits).flatMap(plot -> plot.figure().stream()).toList();
  }

  private void add(Run run) {
    for (Turn turn : requireNonNullElse(run.turns(), List.<Turn>of())) {
      turns
          .computeIfAbsent(run.context(), context -> new TreeMap<>())
          .computeIfAbsent(turn.turn(), number -> new ArrayList<>())
          .add(turn);
    }
  }

  private void draw(LineChart plot, String unit, Function<Turn, @Nullable Double> figure) {
    List<Integer> columns =
        turns.values().stream().flatMap(own -> own.keySet().stream()).distinct().sorted().toList();
    plot.columns(columns.stream().map(String::valueOf).toList());
    turns.forEach(
        (context, own) ->
            own.forEach(
                (number, repeats) -> {
                  List<Double> values =
                      repeats.stream().map(figure).filter(Objects::nonNull).toList();
                  Double median = values.isEmpty() ? null : Samples.median(values);
                  double x = LineChart.column(columns.indexOf(number), columns.size());
                  String tip = "turn " + number + ": " + FigureText.number(median) + " " + unit;
                  plot.add(
                      turns.size() > 1 ? "context " + context : "",
                      new LineChart.Point(x, median, tip));
                }));
  }
}
