package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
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

  /** A named value, where null is one that is not known. {@code style} colours its bar. */
  record Value(String name, @Nullable Double value, String style, String tone, String status) {}

  /** A plain bar for each value. */
  static BarChart of(String title, List<Value> values) {
    AxisScale scale =
        AxisScale.covering(
            values.stream().mapToDouble(one -> requireNonNullElse(one.value(), 0.0)));
    List<Row> rows = new ArrayList<>();
    for (Value one : values) {
      SvgDrawing bar = bar(scale, one.style(), one.value(), List.of());
      String result = FigureText.number(one.value());
      rows.add(new Row("", 0, one.name(), one.tone(), bar, result, one.status(), ""));
    }
    return new BarChart(title, "", rows, axis(scale, AxisScale::label));
  }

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
