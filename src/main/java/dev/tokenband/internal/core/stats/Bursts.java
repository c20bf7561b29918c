package dev.tokenband.internal.core.stats;

import dev.tokenband.internal.support.Samples;
import java.util.List;
import java.util.SplittableRandom;

/** The design and the estimator within one pair of starts. */
public final class Bursts {
  private static final double QUARTILES_APART_IN_SIGMAS = 1.349;
  private static final double MEDIAN_ERROR_OVER_MEANS = Math.sqrt(Math.PI / 2);

  private Bursts() {}

  /**
   * For the next two pairs, whether the candidate goes first. They hold both orders, so that steady
   * drift cancels. A coin picks which comes first, so that no rhythm of the machine favours a side.
   */
  public static List<Boolean> nextOrders(SplittableRandom random) {
    boolean first = random.nextBoolean();
    return List.of(first, !first);
  }

  /**
   * One estimate from the pairs' logarithms of candidate time over reference time. On recordings
   * the median did as well as a trimmed mean on a quiet machine, and better on a busy one.
   */
  public static double estimate(List<Double> logRatios) {
    return Samples.median(logRatios);
  }

  /** How far the estimate may be off from the noise of the pairs alone. */
  public static double standardError(List<Double> logRatios) {
    return MEDIAN_ERROR_OVER_MEANS * spread(logRatios) / Math.sqrt(logRatios.size());
  }

  /** The standard deviation of normal noise with the same quartiles, which outliers do not move. */
  public static double spread(List<Double> logRatios) {
    return (Samples.percentile(logRatios, 75) - Samples.percentile(logRatios, 25))
        / QUARTILES_APART_IN_SIGMAS;
  }
}
