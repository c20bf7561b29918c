package dev.tokenband.internal.core.stats;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * By how much one set-up costs more than another, as a logarithm.
 *
 * @param variance that of {@code mean}
 * @param freedom the degrees of freedom behind it; 0 while the noise is unknown
 */
public record Gap(double mean, double variance, int freedom) {
  /** One that has no noise. */
  public static Gap exactly(double mean) {
    return new Gap(mean, 0, 1);
  }

  /** From at least two rounds, each of which gave one difference. */
  public static Gap of(List<Double> rounds) {
    double[] values = rounds.stream().mapToDouble(each -> each).toArray();
    return new Gap(
        Arrays.stream(values).average().orElseThrow(),
        Variance.of(values).getAsDouble() / values.length,
        values.length - 1);
  }

  /** The truth is lower still with that risk. */
  public double low(double risk) {
    return mean - radius(risk);
  }

  public double high(double risk) {
    return mean + radius(risk);
  }

  private double radius(double risk) {
    return freedom == 0
        ? Double.POSITIVE_INFINITY
        : TDistribution.of(freedom).inverseSurvivalProbability(risk) * Math.sqrt(variance);
  }

  public Gap minus(Gap other) {
    return new Gap(mean - other.mean, variance + other.variance, Math.max(freedom, other.freedom));
  }
}
