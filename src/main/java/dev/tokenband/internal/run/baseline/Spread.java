package dev.tokenband.internal.run.baseline;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.StandardDeviation;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * The bands that one cell's figures support. Noise scales a speed rather than adding to it, so the
 * interval is taken over logarithms; its lower edge then stays above 0, and it can always fail.
 */
record Spread(Cell cell, List<Double> starts, double coverage) {

  private static final double POWER = 0.95;
  private static final int EDGE_DIGITS = 4;

  /** The median give or take {@code tolerance}, or for NaN the prediction interval. */
  Band band(double tolerance) {
    double min;
    double max;
    if (Double.isNaN(tolerance)) {
      double reach =
          quantile((1 + coverage) / 2) * deviation() * Math.sqrt(1 + 1.0 / starts.size());
      min = centre() * Math.exp(-reach);
      max = centre() * Math.exp(reach);
    } else {
      min = Samples.median(starts) * (1 - tolerance);
      max = Samples.median(starts) * (1 + tolerance);
    }
    double floor = MetricTraits.of(cell.metric()).floor();
    if (floor > 0) {
      // Starts that were raised to the floor show less noise than they have.
      max = Math.max(max, Samples.median(starts) + floor);
      min = min < 2 * floor ? 0 : min;
    }
    return new Band(
        cell.metric(),
        50,
        cell.context(),
        cell.concurrency(),
        Double.NaN,
        rounded(min, RoundingMode.FLOOR),
        rounded(max, RoundingMode.CEILING),
        Double.NaN,
        false,
        requireNonNullElse(cell.rate(), 0.0));
  }

  /** The change for the worse that reaches the band's edge, and so is caught half the time. */
  double slowdownAtEdge(Band band) {
    return slowdown(band, 0);
  }

  /** The change for the worse that is caught 95 times in 100. */
  double slowdownCaught(Band band) {
    return slowdown(band, quantile(POWER) * deviation());
  }

  /** Whether half the speed, or twice the time or memory, would still lie in the band. */
  boolean missesAHalving(Band band) {
    MetricTraits traits = MetricTraits.of(cell.metric());
    // Twice a figure that is about 0 is still noise.
    return cell.metric().higherIsBetter()
        ? band.min() <= centre() / 2
        : band.max()
            >= 2 * centre()
                + Math.max(traits.floor(), cell.part() == null ? 0 : traits.unnoticed());
  }

  /** The band, and what it can catch. A single figure says nothing about the odds. */
  String describe(Band band) {
    return "%s: %s %s. Smallest slowdown that it can catch: %s%s."
        .formatted(
            cell.describe(),
            band.edges(),
            cell.metric().unit(),
            Numbers.percent(slowdownAtEdge(band), 1),
            starts.size() < 2
                ? ""
                : " (95 times in 100 from " + Numbers.percent(slowdownCaught(band), 1) + ")");
  }

  private double slowdown(Band band, double margin) {
    double slowdown =
        cell.metric().higherIsBetter()
            ? 1 - band.min() * Math.exp(-margin) / centre()
            : band.max() * Math.exp(margin) / centre() - 1;
    // Starts that are all equal can leave a rounding error below zero.
    return Math.max(0, slowdown);
  }

  private double centre() {
    return Math.exp(Mean.of(logarithms()).getAsDouble());
  }

  private double deviation() {
    return StandardDeviation.of(logarithms()).getAsDouble();
  }

  private double[] logarithms() {
    return starts.stream().mapToDouble(Math::log).toArray();
  }

  private double quantile(double probability) {
    return TDistribution.of(starts.size() - 1).inverseCumulativeProbability(probability);
  }

  /** Outward, once the arithmetic's own error is off: 50 x 1.1 is 55, and not 55.01. */
  private static double rounded(double edge, RoundingMode outward) {
    return BigDecimal.valueOf(edge)
        .round(new MathContext(12))
        .round(new MathContext(EDGE_DIGITS, outward))
        .doubleValue();
  }
}
