package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * A band on a metric's percentile. An edge that is left out is NaN.
 *
 * @param context 0 for each one measured, like {@code concurrency} and {@code rate}
 */
public record Band(
    Metric metric,
    double percentile,
    int context,
    int concurrency,
    double floor,
    double min,
    double max,
    double ceiling,
    boolean failIfBetter,
    double rate) {
  public Band(
      Metric metric,
      double percentile,
      int context,
      int concurrency,
      double floor,
      double min,
      double max,
      double ceiling,
      boolean failIfBetter) {
    this(metric, percentile, context, concurrency, floor, min, max, ceiling, failIfBetter, 0);
  }

  public Band {
    Require.that(
        !Double.isNaN(min) || !Double.isNaN(max),
        "The band is empty. Give {min, max}, min or max, or range = \"31..59\".");
    Require.that(
        !(min > max),
        "The band "
            + Numbers.plain(min)
            + "-"
            + Numbers.plain(max)
            + " is reversed. Put the lower edge first.");
    for (double edge : new double[] {floor, min, max, ceiling}) {
      Require.that(
          !(edge < 0) && !Double.isInfinite(edge),
          "The band has an edge of "
              + Numbers.plain(edge)
              + ". Give a finite number, 0 or more, or leave that edge out.");
    }
    Require.that(
        !(floor > min) && !(floor > max),
        "The floor "
            + Numbers.plain(floor)
            + " is above the band's lower edge. Order them floor, min, max, ceiling.");
    Require.that(
        !(ceiling < max) && !(ceiling < min),
        "The ceiling "
            + Numbers.plain(ceiling)
            + " is below the band's upper edge. Order them floor, min, max, ceiling.");
    Require.that(
        percentile > 0 && percentile < 100,
        "The percentile is "
            + Numbers.plain(percentile)
            + ". Give one between 0 and 100, such as 95.");
    Require.atLeast("The band's context", context, 0);
    Require.atLeast("The band's concurrency", concurrency, 0);
  }

  /** A band on the median, with neither floor nor ceiling. */
  public static Band between(Metric metric, int context, int concurrency, double min, double max) {
    return new Band(metric, 50, context, concurrency, Double.NaN, min, max, Double.NaN, true);
  }

  public boolean covers(
      Metric other, int otherContext, int otherConcurrency, @Nullable Double otherRate) {
    return metric == other
        && (rate == 0 || (otherRate != null && rate == otherRate))
        && (context == 0 || context == otherContext)
        && (concurrency == 0 || concurrency == otherConcurrency);
  }

  /** Whether a value lies in the band, edges included. */
  public boolean contains(double value) {
    return !(value < lowest()) && !(value > highest());
  }

  /** An open side ends at the floor, if there is one. */
  public double lowest() {
    return Double.isNaN(min) ? floor : min;
  }

  /** An open side ends at the ceiling, if there is one. */
  public double highest() {
    return Double.isNaN(max) ? ceiling : max;
  }

  /** Such as "31-59" or "at least 31". */
  public String edges() {
    return edges(min, max);
  }

  public static String edges(double min, double max) {
    if (Double.isNaN(min)) {
      return "at most " + Numbers.plain(max);
    }
    return Double.isNaN(max)
        ? "at least " + Numbers.plain(min)
        : Numbers.plain(min) + "-" + Numbers.plain(max);
  }
}
