package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one start of one server gave in one cell.
 *
 * @param samples each sample's mean, in the order taken
 * @param percentile over the values of all samples, where one is compared
 * @param answerTokens the mean length of its answers where a shorter one would flatter the figure,
 *     else 0
 */
public record StartFigures(
    List<Double> samples, @Nullable Double percentile, int requests, double answerTokens) {

  public double figure(Metric metric) {
    return figure(metric, samples.size());
  }

  /** One figure from its first samples. */
  double figure(Metric metric, int count) {
    return percentile != null
        ? MetricTraits.of(metric).raise(percentile)
        : PairedCosts.mean(metric, samples.subList(0, count));
  }
}
