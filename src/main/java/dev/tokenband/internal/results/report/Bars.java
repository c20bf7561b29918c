package dev.tokenband.internal.results.report;

import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Rows that share one horizontal axis, each with a name, a drawing and a result. */
record Bars(String title, String caption, List<Row> rows, Drawing axis) {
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
      Drawing drawing,
      String result,
      String status,
      String note) {}

  static Drawing axis(Scale scale, DoubleFunction<String> label) {
    Drawing axis = new Drawing();
    scale.ticks().forEach(tick -> axis.text("below", scale.at(tick), 0, label.apply(tick)));
    return axis;
  }

  /** A bar from zero to the value, with a dot for each sample. */
  static Drawing bar(Scale scale, String style, @Nullable Double value, List<Double> samples) {
    Drawing drawing = new Drawing();
    if (value != null) {
      drawing.box("bar " + style, 0, 20, scale.at(value), 80, "");
    }
    samples.stream()
        .limit(12)
        .forEach(s -> drawing.dot("sample", scale.at(s), 50, FigureText.number(s)));
    return drawing;
  }
}
