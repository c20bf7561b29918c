package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/**
 * The shapes of one inline SVG. Coordinates are percentages of its width and height, so it fills
 * any screen while its text keeps its size. A {@code style} is a CSS class; a {@code tip} shows on
 * hover.
 */
record SvgDrawing(
    List<Box> boxes, List<Rule> rules, List<Curve> curves, List<Dot> dots, List<Text> texts) {
  record Box(String style, double x, double y, double width, double height, String tip) {}

  record Rule(String style, double x1, double y1, double x2, double y2, String tip) {}

  record Curve(String style, String points) {}

  record Dot(String style, double x, double y, String tip) {}

  record Text(String style, double x, double y, String text) {}

  SvgDrawing() {
    this(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  /** Between two corners, in either order. */
  void box(String style, double x1, double y1, double x2, double y2, String tip) {
    boxes.add(
        new Box(
            style,
            round(Math.min(x1, x2)),
            round(Math.min(y1, y2)),
            round(Math.abs(x2 - x1)),
            round(Math.abs(y2 - y1)),
            tip));
  }

  void horizontal(String style, double x1, double x2, double y) {
    rules.add(new Rule(style, round(x1), round(y), round(x2), round(y), ""));
  }

  void vertical(String style, double x, String tip) {
    rules.add(new Rule(style, round(x), 0, round(x), 100, tip));
  }

  /** A line through points, each an array of x and y. */
  void curve(String style, List<double[]> points) {
    curves.add(
        new Curve(
            style,
            points.stream().map(p -> round(p[0]) + "," + round(p[1])).collect(joining(" "))));
  }

  void dot(String style, double x, double y, String tip) {
    dots.add(new Dot(style, round(x), round(y), tip));
  }

  void text(String style, double x, double y, String text) {
    texts.add(new Text(style, round(x), round(y), text));
  }

  /** Text that is centred on {@code x}, unless it would then leave the drawing. */
  void label(String style, double x, double y, String text) {
    text(style + (x < 7 ? " start" : x > 93 ? " end" : ""), x, y, text);
  }

  private static double round(double percent) {
    return Math.round(percent * 100) / 100.0;
  }
}
