package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line chart, from zero up unless it is fitted. Callers place points along x themselves, from 0
 * to 100.
 */
final class LineChart {

  /** A chart has at most this many lines, one of each colour. */
  static final int COLOURS = 6;

  /** How many characters of labels a phone has room for along x. */
  private static final int AXIS_CHARACTERS = 38;

  private static final int MOST_LARGE_DOTS = 40;

  private final String title;
  private final String unit;
  private final Map<String, List<Point>> lines = new LinkedHashMap<>();
  private final List<Range> bands = new ArrayList<>();
  private final List<Key> keys = new ArrayList<>();
  private final List<Level> levels = new ArrayList<>();
  private final SvgDrawing drawing = new SvgDrawing();
  private boolean fitted;
  private double most = Double.POSITIVE_INFINITY;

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

  private record Range(double x1, double x2, @Nullable Double min, @Nullable Double max) {}

  private record Level(String style, double x1, double x2, double value) {}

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
    Range last = bands.isEmpty() ? null : bands.get(bands.size() - 1);
    boolean continues =
        last != null
            && Math.abs(last.x2() - x1) < 1e-6
            && Objects.equals(last.min(), band.min())
            && Objects.equals(last.max(), band.max());
    bands.add(
        new Range(
            continues ? bands.remove(bands.size() - 1).x1() : x1, x2, band.min(), band.max()));
    key("area band", "band");
  }

  /** Lets the axis start near the lowest value, so that a few percent can be seen. */
  void fit() {
    fitted = true;
  }

  /** Keeps the axis from passing what the figure can reach, such as 100%. */
  void stopAt(double highest) {
    most = highest;
  }

  /** A horizontal line, such as a mean or a limit. */
  void level(String style, double x1, double x2, double value, String name) {
    levels.add(new Level(style, x1, x2, value));
    key(style, name);
  }

  /** A vertical line that stands out from events. */
  void mark(double x, String name, String tip) {
    drawing.vertical("mark", x, tip);
    key("tick mark", name);
  }

  void span(double x1, double x2, String name) {
    drawing.box("span", x1, 0, x2, 100, "");
    key("area span", name);
  }

  void event(double x, String name, String tip) {
    drawing.vertical("event", x, tip);
    key("tick", name);
  }

  void note(double x, String text, boolean rightwards) {
    drawing.text(rightwards ? "above start" : "above end", x, 0, text);
  }

  /** Names the columns along x, or as many of them as fit. */
  void columns(List<String> names) {
    int longest = names.stream().mapToInt(String::length).max().orElse(0);
    int fitting = Math.max(1, AXIS_CHARACTERS / (longest + 2));
    int stride = Math.max(1, (names.size() + fitting - 1) / fitting);
    for (int i = stride / 2; i < names.size(); i += stride) {
      drawing.text("below", column(i, names.size()), 100, names.get(i));
    }
  }

  void tick(double x, String text) {
    drawing.label("below", x, 100, text);
  }

  void key(String style, String name) {
    if (!name.isEmpty() && !keys.contains(new Key(style, name))) {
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
    AxisScale scale = scale(values);
    for (double tick : scale.ticks()) {
      drawing.horizontal(tick == 0 ? "axis" : "grid", 0, 100, 100 - scale.at(tick));
      drawing.text("left", 0, 100 - scale.at(tick), AxisScale.label(tick));
    }
    for (Range range : bands) {
      double top = 100 - scale.at(requireNonNullElse(range.max(), scale.high()));
      double bottom = 100 - scale.at(requireNonNullElse(range.min(), 0.0));
      drawing.box("band", range.x1(), top, range.x2(), bottom, "");
    }
    for (Level level : levels) {
      drawing.horizontal(level.style(), level.x1(), level.x2(), 100 - scale.at(level.value()));
    }
    List<Key> legend = new ArrayList<>();
    lines.forEach((name, points) -> legend.add(draw(name, points, legend.size(), scale)));
    legend.removeIf(key -> key.name().isEmpty());
    legend.addAll(keys);
    return Optional.of(new Figure(title, unit, drawing, legend));
  }

  /** It grows only a little for a band's edges, because a distant edge would flatten the lines. */
  private AxisScale scale(double[] values) {
    DoubleSummaryStatistics range =
        DoubleStream.concat(Arrays.stream(values), levels.stream().mapToDouble(Level::value))
            .summaryStatistics();
    double margin = Math.max(0.02 * range.getMax(), 0.05 * (range.getMax() - range.getMin()));
    double lowest = fitted ? range.getMin() - 5 * margin : 0;
    double highest = fitted ? range.getMax() + 5 * margin : 2.5 * range.getMax();
    DoubleStream edges =
        bands.stream()
            .flatMap(band -> Stream.of(band.min(), band.max()))
            .filter(edge -> edge != null && edge >= lowest && edge <= highest)
            .mapToDouble(edge -> edge);
    return fitted
        ? AxisScale.fitting(
            DoubleStream.concat(
                edges,
                DoubleStream.of(Math.max(0, range.getMin() - margin), range.getMax() + margin)))
        : AxisScale.covering(
            DoubleStream.concat(edges, DoubleStream.of(range.getMax()))
                .map(v -> Math.min(most, v * 1.04)));
  }

  private Key draw(String name, List<Point> points, int index, AxisScale scale) {
    String colour = "c" + index % COLOURS;
    String size = points.size() > MOST_LARGE_DOTS ? " dense" : "";
    List<double[]> stretch = new ArrayList<>();
    for (Point point : points) {
      if (point.value() == null) {
        endStretch(colour + size, stretch);
        continue;
      }
      double y = 100 - scale.at(point.value());
      stretch.add(new double[] {point.x(), y});
      if (!point.tip().isEmpty()) {
        drawing.dot(
            "point " + (point.tone().isEmpty() ? colour + size : point.tone()),
            point.x(),
            y,
            point.tip());
      }
    }
    endStretch(colour + size, stretch);
    return new Key(colour, name);
  }

  private void endStretch(String colour, List<double[]> stretch) {
    if (stretch.size() > 1) {
      drawing.curve(colour, stretch);
    }
    stretch.clear();
  }
}
