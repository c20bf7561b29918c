package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line chart from zero up. Callers place points along x themselves, from 0 to 100. */
final class LineChart {

  private static final int COLOURS = 6;

  private final String title;
  private final String unit;
  private final Map<String, List<Point>> lines = new LinkedHashMap<>();
  private final List<Range> bands = new ArrayList<>();
  private final List<Key> keys = new ArrayList<>();
  private final SvgDrawing drawing = new SvgDrawing();

  /**
   * A point on a line.
   *
   * @param value null breaks the line, since what is missing is not zero
   * @param tip empty for a point without a dot
   * @param tone colours the dot apart from its line, or empty
   */
  record Point(double x, @Nullable Double value, String tip, String tone) {
    Point(double x, @Nullable Double value, String tip) {
      this(x, value, tip, "");
    }
  }

  /** A finished chart. */
  record Figure(String title, String unit, SvgDrawing drawing, List<Key> keys) {}

  /** One entry of a legend. */
  record Key(String style, String name) {}

  private record Range(double x1, double x2, Verdict.BandFigures band) {}

  LineChart(String title, String unit) {
    this.title = title;
    this.unit = unit;
  }

  /** The middle of one of {@code count} equal columns. */
  static double column(int index, int count) {
    return 100 * (index + 0.5) / count;
  }

  void add(String line, Point point) {
    lines.computeIfAbsent(line, name -> new ArrayList<>()).add(point);
  }

  void band(double x1, double x2, Verdict.BandFigures band) {
    bands.add(new Range(x1, x2, band));
    key("area band", "band");
  }

  void span(double x1, double x2, String name) {
    drawing.box("span", x1, 0, x2, 100, "");
    key("area span", name);
  }

  void event(double x, String name, String tip) {
    drawing.vertical("event", x, tip);
    key("tick", name);
  }

  void note(double x, String text) {
    drawing.text("above", x, 0, text);
  }

  /** Names the columns along x, or as many of them as fit. */
  void columns(List<String> names, int fitting) {
    int stride = (names.size() + fitting - 1) / fitting;
    for (int i = stride / 2; i < names.size(); i += stride) {
      tick(column(i, names.size()), names.get(i));
    }
  }

  void tick(double x, String text) {
    drawing.label("below", x, 100, text);
  }

  private void key(String style, String name) {
    if (!keys.contains(new Key(style, name))) {
      keys.add(new Key(style, name));
    }
  }

  /** Empty when no point has a value. */
  Optional<Figure> figure() {
    double[] values =
        lines.values().stream()
            .flatMap(List::stream)
            .map(Point::value)
            .filter(Objects::nonNull)
            .mapToDouble(value -> value)
            .toArray();
    if (values.length == 0) {
      return Optional.empty();
    }
    // The axis grows only a little for a band's edges, because a distant edge would flatten the
    // lines.
    double reach = 2.5 * Arrays.stream(values).max().orElseThrow();
    DoubleStream edges =
        bands.stream()
            .flatMap(range -> Stream.of(range.band().min(), range.band().max()))
            .filter(edge -> edge != null && edge <= reach)
            .mapToDouble(edge -> edge);
    AxisScale scale =
        AxisScale.covering(DoubleStream.concat(Arrays.stream(values), edges).map(v -> v * 1.04));
    for (double tick : scale.ticks()) {
      drawing.horizontal(tick == 0 ? "axis" : "grid", 0, 100, 100 - scale.at(tick));
      drawing.text("left", 0, 100 - scale.at(tick), AxisScale.label(tick));
    }
    for (Range range : bands) {
      double top = 100 - scale.at(requireNonNullElse(range.band().max(), scale.high()));
      double bottom = 100 - scale.at(requireNonNullElse(range.band().min(), 0.0));
      drawing.box("band", range.x1(), top, range.x2(), bottom, "");
    }
    List<Key> legend = new ArrayList<>();
    lines.forEach((name, points) -> legend.add(draw(name, points, legend.size(), scale)));
    legend.removeIf(key -> key.name().isEmpty());
    legend.addAll(keys);
    return Optional.of(new Figure(title, unit, drawing, legend));
  }

  private Key draw(String name, List<Point> points, int index, AxisScale scale) {
    String colour = "c" + index % COLOURS;
    List<double[]> stretch = new ArrayList<>();
    for (Point point : points) {
      if (point.value() == null) {
        endStretch(colour, stretch);
        continue;
      }
      double y = 100 - scale.at(point.value());
      stretch.add(new double[] {point.x(), y});
      if (!point.tip().isEmpty()) {
        drawing.dot(
            "point " + (point.tone().isEmpty() ? colour : point.tone()), point.x(), y, point.tip());
      }
    }
    endStretch(colour, stretch);
    return new Key(colour, name);
  }

  private void endStretch(String colour, List<double[]> stretch) {
    if (stretch.size() > 1) {
      drawing.curve(colour, stretch);
    }
    stretch.clear();
  }
}
