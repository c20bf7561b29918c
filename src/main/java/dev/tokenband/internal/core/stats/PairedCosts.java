package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import java.util.List;

/** How figures are averaged, within a start and over starts. */
public final class PairedCosts {
  // A figure of 0 has no logarithm. This is far below anything that can be measured.
  private static final double SMALLEST_FIGURE = 1e-3;

  private PairedCosts() {}

  /**
   * One figure from those of several samples of equal work: the mean of times, and for rates the
   * total work over the total time. A median would drop the stalls that users wait through.
   */
  public static double mean(Metric metric, List<Double> figures) {
    if (MetricTraits.of(metric).floor() > 0) {
      // Gains and losses of memory must cancel before the floor applies.
      return MetricTraits.of(metric)
          .raise(figures.stream().mapToDouble(x -> x).average().orElseThrow());
    }
    if (countsRequests(metric)) {
      return figures.stream().mapToDouble(figure -> figure).average().orElseThrow();
    }
    double cost = 0;
    for (double figure : figures) {
      cost += cost(metric, figure) / figures.size();
    }
    return metric.higherIsBetter() ? 1 / cost : cost;
  }

  /** Each figure over their {@link #mean}, in the terms in which they are averaged. */
  static double[] shares(Metric metric, List<Double> figures) {
    double mean = cost(metric, mean(metric, figures));
    boolean inverse = countsRequests(metric);
    return figures.stream()
        .mapToDouble(figure -> inverse ? mean / cost(metric, figure) : cost(metric, figure) / mean)
        .toArray();
  }

  private static boolean countsRequests(Metric metric) {
    return MetricTraits.of(metric).is(MetricTraits.Mark.COUNT);
  }

  /** Positive where the candidate is worse. */
  public static double logRatio(Metric metric, double candidate, double reference) {
    return Math.log(cost(metric, candidate) / cost(metric, reference));
  }

  static double cost(Metric metric, double figure) {
    // An embedded token can cost less than a millijoule, and energy is never 0.
    double positive =
        metric == Metric.JOULES_PER_TOKEN
            ? figure
            : Math.max(SMALLEST_FIGURE, MetricTraits.of(metric).raise(figure));
    return metric.higherIsBetter() ? 1 / positive : positive;
  }
}
