package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.support.Numbers;
import java.util.stream.DoubleStream;

/**
 * The changes of a paired comparison with their intervals. Worse lies left, as in a gauge of speed.
 */
final class PairedChart {
  private PairedChart() {}

  static BarChart of(Comparison comparison) {
    AxisScale scale = scale(comparison);
    String caption =
        "Left of zero is slower; shaded, by more than the %s to detect. %s, %s, %s, %s."
            .formatted(
                AxisScale.label(comparison.detect() * 100) + "%",
                FigureText.count(comparison.starts(), "start"),
                FigureText.count(comparison.pairs(), "pair"),
                comparison.mode(),
                Numbers.duration(comparison.seconds()));
    return new BarChart(
        "change against " + comparison.against(),
        caption,
        comparison.changes().stream()
            .map(change -> row(change, comparison.detect(), scale))
            .toList(),
        BarChart.axis(scale, tick -> (tick > 0 ? "+" : "") + AxisScale.label(tick * 100) + "%"));
  }

  /** Holds every estimate. A vast interval, from too few starts, runs off its end. */
  private static AxisScale scale(Comparison comparison) {
    DoubleStream.Builder shown =
        DoubleStream.builder().add(comparison.detect()).add(-comparison.detect());
    for (Comparison.Change change : comparison.changes()) {
      shown.add(change.slowdown());
      shown.add(Math.max(change.low(), change.slowdown() - 1));
      shown.add(Math.min(change.high(), change.slowdown() + 1));
    }
    return AxisScale.covering(shown.build().map(slowdown -> -slowdown * 1.05));
  }

  private static BarChart.Row row(Comparison.Change change, double detect, AxisScale scale) {
    String tone = DisplayStatus.of(change.outcome()).tone();
    SvgDrawing drawing = new SvgDrawing();
    drawing.box("limit", 0, 0, scale.at(-detect), 100, "");
    drawing.vertical("axis", scale.at(0), "");
    for (double start : change.perStart()) {
      drawing.dot("sample", scale.at(-start), 82, "one start: " + FigureText.signedPercent(-start));
    }
    String interval = "";
    if (!Double.isNaN(change.low()) && !Double.isNaN(change.high())) {
      drawing.horizontal("interval " + tone, scale.at(-change.high()), scale.at(-change.low()), 45);
      interval =
          FigureText.signedPercent(-change.high())
              + " to "
              + FigureText.signedPercent(-change.low());
    }
    if (Double.isFinite(change.slowdown())) {
      drawing.dot("estimate " + tone, scale.at(-change.slowdown()), 45, interval);
    }
    return new BarChart.Row(
        "",
        0,
        change.cell().describe(),
        tone,
        drawing,
        FigureText.signedPercent(-change.slowdown()),
        interval,
        "");
  }
}
