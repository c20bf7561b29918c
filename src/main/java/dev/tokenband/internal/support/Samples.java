package dev.tokenband.internal.support;

import java.math.BigDecimal;
import java.util.List;
import org.apache.commons.statistics.descriptive.Quantile;

/** Order statistics, by linear interpolation as in NumPy and R. */
public final class Samples {
  private static final Quantile QUANTILE =
      Quantile.withDefaults().with(Quantile.EstimationMethod.HF7);

  private Samples() {}

  public static double median(List<Double> samples) {
    return percentile(samples, 50);
  }

  public static double percentile(List<Double> samples, double percentile) {
    return QUANTILE.evaluate(
        samples.stream().mapToDouble(Double::doubleValue).toArray(), percentile / 100);
  }

  /** The same share at the other end: 5 for 95. In decimals, so that 99.9 gives exactly 0.1. */
  public static double mirrored(double percentile) {
    return BigDecimal.valueOf(100).subtract(BigDecimal.valueOf(percentile)).doubleValue();
  }

  /** The fewest samples that support a percentile: five beyond it, and one for the median. */
  public static long neededFor(double percentile) {
    return percentile == 50
        ? 1
        : (long) Math.ceil(500 / Math.min(percentile, 100 - percentile) - 1e-6);
  }
}
