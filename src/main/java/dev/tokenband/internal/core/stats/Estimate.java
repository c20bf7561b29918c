package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;

/**
 * A slowdown with its 99% interval, as fractions of the reference's figure: the fall of a rate, or
 * the rise of a time. Negative is faster.
 *
 * @param atMost the one-sided bound that a pass rests on
 */
public record Estimate(double slowdown, double low, double high, double atMost) {
  /** With a lower edge that other evidence has shown. */
  Estimate atLeast(double edge) {
    return new Estimate(slowdown, Math.max(low, Math.min(edge, slowdown)), high, atMost);
  }

  /** The slowdown that a logarithm of candidate cost over reference cost stands for. */
  public static double slowdown(Metric metric, double logRatio) {
    return metric.higherIsBetter() ? -Math.expm1(-logRatio) : Math.expm1(logRatio);
  }

  public static double logRatio(Metric metric, double slowdown) {
    return metric.higherIsBetter() ? -Math.log1p(-slowdown) : Math.log1p(slowdown);
  }
}
