package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of a comparison in their own units: by depth, by position in an answer, and by start.
 */
final class SideCharts {
  private static final String UNDER_TEST = "under test";
  private static final String REFERENCE = "reference";

  private SideCharts() {}

  static List<LineChart.Figure> of(Comparison comparison) {
    Map<List<?>, List<Comparison.Change>> alike =
        comparison.changes().stream()
            .sorted(Comparator.comparingInt(change -> change.cell().context()))
            .collect(
                Collectors.groupingBy(
                    change ->
                        Arrays.asList(
                            change.cell().part(),
                            change.cell().metric(),
                            change.cell().concurrency(),
                            change.cell().rate(),
                            change.percentile()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    // The figure that decided is the one whose scatter matters.
    Stream<Optional<LineChart.Figure>> worst =
        PairedChart.inOrder(comparison.changes()).stream().limit(1).map(SideCharts::byStart);
    return Stream.concat(
            alike.values().stream().filter(changes -> changes.size() > 1).map(SideCharts::byDepth),
            worst)
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<LineChart.Figure> byDepth(List<Comparison.Change> changes) {
    Cell cell = changes.get(0).cell();
    boolean stretches = Cell.STRETCHES.equals(cell.part());
    String streams = cell.concurrency() > 1 ? " with " + cell.concurrency() + " streams" : "";
    LineChart plot =
        new LineChart(
            cell.metric().label()
                + (stretches ? " by position in the answer" : " by depth")
                + streams,
            cell.metric().unit());
    plot.columns(
        changes.stream()
            .map(
                change ->
                    stretches
                        ? "from " + (change.cell().context() - cell.context())
                        : String.valueOf(change.cell().context()))
            .toList());
    for (int i = 0; i < changes.size(); i++) {
      Comparison.Change change = changes.get(i);
      double x = LineChart.column(i, changes.size());
      add(plot, UNDER_TEST, x, change.candidate(), change);
      add(plot, REFERENCE, x, change.reference(), change);
    }
    return plot.figure();
  }

  private static Optional<LineChart.Figure> byStart(Comparison.Change change) {
    Comparison.ByStart starts = change.byStart();
    if (starts == null) {
      return Optional.empty();
    }
    int count = Math.min(starts.candidate().size(), starts.reference().size());
    LineChart plot = new LineChart(change.subject() + " by start", change.cell().metric().unit());
    plot.fit();
    plot.columns(IntStream.rangeClosed(1, count).mapToObj(String::valueOf).toList());
    for (int i = 0; i < count; i++) {
      add(plot, UNDER_TEST, LineChart.column(i, count), starts.candidate().get(i), change);
      add(plot, REFERENCE, LineChart.column(i, count), starts.reference().get(i), change);
    }
    return plot.figure();
  }

  private static void add(
      LineChart plot, String side, double x, @Nullable Double figure, Comparison.Change change) {
    plot.add(
        side,
        new LineChart.Point(
            x,
            figure,
            figure == null ? "" : side + ": " + FigureText.amount(figure, change.cell().metric())));
  }
}
