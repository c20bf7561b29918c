package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value and its runs against the zones of a band. Each zone has a fixed share of the width and a
 * scale of its own, so a narrow band far below its ceiling stays legible.
 */
final class BandGauge {
  private static final int MOST_RUNS = 60;

  /** The least gap between a needle and an edge, so that one can see which side it is on. */
  private static final double INSET = 1;

  private final List<Zone> zones;

  record Zone(String name, String tone, double weight, double from, double to) {}

  private BandGauge(List<Zone> zones) {
    this.zones = zones;
  }

  /** The zones from 0 to a little above every edge and value. A missing edge leaves a zone out. */
  static BandGauge of(Verdict.BandFigures band, List<Double> runs) {
    double top =
        Stream.concat(
                Stream.of(band.floor(), band.min(), band.max(), band.ceiling(), band.value()),
                runs.stream())
            .filter(value -> value != null && Double.isFinite(value))
            .mapToDouble(value -> value * 1.25)
            .reduce(Double.MIN_NORMAL, Math::max);
    // A ceiling derived from the hardware may cut into the band.
    double ceiling = Math.min(requireNonNullElse(band.ceiling(), top), top);
    double floor = Math.min(requireNonNullElse(band.floor(), 0.0), ceiling);
    double min = Math.min(requireNonNullElse(band.min(), floor), ceiling);
    double max = Math.min(requireNonNullElse(band.max(), ceiling), ceiling);
    boolean up = band.cell().metric().higherIsBetter();
    return new BandGauge(
        Stream.of(
                new Zone(up ? "under floor" : "void", up ? "worst" : "void", 1.3, 0, floor),
                new Zone(up ? "regression" : "outside", up ? "bad" : "odd", 1.7, floor, min),
                new Zone("band", "good", 2.2, min, max),
                new Zone(up ? "outside" : "regression", up ? "odd" : "bad", 1.7, max, ceiling),
                new Zone(up ? "void" : "over ceiling", up ? "void" : "worst", 1.3, ceiling, top))
            .filter(zone -> zone.to() > zone.from() || zone.tone().equals("good"))
            .toList());
  }

  /** A value exactly on an edge counts toward the band, as it does in the verdict. */
  Zone zoneOf(double value) {
    int index = zones.stream().map(Zone::tone).toList().indexOf("good");
    while (index > 0 && value < zones.get(index).from()) {
      index--;
    }
    while (index < zones.size() - 1 && value > zones.get(index).to()) {
      index++;
    }
    return zones.get(index);
  }

  double at(double value) {
    Zone zone = zoneOf(value);
    return left(zone)
        + INSET
        + (width(zone) - 2 * INSET) * AxisScale.share(value, zone.from(), zone.to());
  }

  private double left(Zone zone) {
    return zones.subList(0, zones.indexOf(zone)).stream().mapToDouble(this::width).sum();
  }

  private double width(Zone zone) {
    return 100 * zone.weight() / zones.stream().mapToDouble(Zone::weight).sum();
  }

  /** A small gauge without labels, for the summary line of a test. */
  SvgDrawing small(@Nullable Double value) {
    SvgDrawing drawing = new SvgDrawing();
    for (Zone zone : zones) {
      drawing.box("zone " + zone.tone(), left(zone), 25, left(zone) + width(zone), 75, zone.name());
    }
    if (value != null) {
      drawing.vertical("needle", at(value), FigureText.number(value));
    }
    return drawing;
  }

  SvgDrawing large(@Nullable Double value, List<Double> runs, Metric metric) {
    SvgDrawing drawing = new SvgDrawing();
    for (Zone zone : zones) {
      double left = left(zone);
      drawing.box("zone " + zone.tone(), left, 0, left + width(zone), 100, zone.name());
      drawing.text("below second", left + width(zone) / 2, 100, zone.name());
      drawing.label("below edge", left, 100, AxisScale.label(zone.from()));
    }
    List<Double> shown = runs.size() <= MOST_RUNS ? runs : List.of();
    for (int i = 0; i < shown.size(); i++) {
      double run = shown.get(i);
      drawing.dot(
          "run", at(run), 100 * (i + 1.0) / (shown.size() + 1), FigureText.amount(run, metric));
    }
    if (value != null) {
      drawing.vertical("needle", at(value), "");
      drawing.label("above value", at(value), 0, FigureText.amount(value, metric));
    }
    return drawing;
  }
}
