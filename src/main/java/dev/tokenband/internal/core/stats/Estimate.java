package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;

/**
 * A slowdown with its 99% interval, as fractions of the reference's figure: the fall of a rate, or
 * the rise of a time. Negative is faster.
 */
public record Estimate(double slowdown, double low, double high) {
  /** The slowdown that a logarithm of candidate time over reference time stands for. */
  public static double slowdown(Metric metric, double logRatio) {
    return metric.higherIsBetter() ? -Math.expm1(-logRatio) : Math.expm1(logRatio);
  }

  static double logRatio(Metric metric, double slowdown) {
    return metric.higherIsBetter() ? -Math.log1p(-slowdown) : Math.log1p(slowdown);
  }
}
