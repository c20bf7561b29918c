package dev.tokenband.internal.results.report;

import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Rows that share one horizontal axis, each with a name, a drawing and a result. */
record BarChart(String title, String caption, List<Row> rows, SvgDrawing axis) {
  /**
   * One row.
   *
   * @param heading starts a new group of rows, or empty
   * @param number by which messages cite the row, or 0
   */
  record Row(
      String heading,
      int number,
      String name,
      String tone,
      SvgDrawing drawing,
      String result,
      String status,
      String note) {}

  static SvgDrawing axis(AxisScale scale, DoubleFunction<String> label) {
    SvgDrawing axis = new SvgDrawing();
    scale.ticks().forEach(tick -> axis.text("below", scale.at(tick), 0, label.apply(tick)));
    return axis;
  }

  /** A bar from zero to the value, with a dot for each sample. */
  static SvgDrawing bar(
      AxisScale scale, String style, @Nullable Double value, List<Double> samples) {
    SvgDrawing drawing = new SvgDrawing();
    if (value != null) {
      drawing.box("bar " + style, 0, 20, scale.at(value), 80, "");
    }
    samples.stream()
        .limit(12)
        .forEach(s -> drawing.dot("sample", scale.at(s), 50, FigureText.number(s)));
    return drawing;
  }
}
