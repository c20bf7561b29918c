package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * The two sides over their rounds of starts so far.
 *
 * @param mean ln(the candidate's mean cost / the reference's mean cost)
 * @param pairedVariance of one round's difference
 * @param pooledVariance the same, taking the two starts of a round as unrelated
 */
record Contrast(int count, double mean, double pairedVariance, double pooledVariance) {
  /**
   * A ratio of means, since a mean of logarithms would count a rare long stall at a fraction of its
   * cost. Its variance is that of each start's share of its side's mean (the delta method).
   */
  static Contrast of(Metric metric, List<Double> candidate, List<Double> reference) {
    double mean =
        PairedCosts.logRatio(
            metric, PairedCosts.mean(metric, candidate), PairedCosts.mean(metric, reference));
    return of(mean, PairedCosts.shares(metric, candidate), PairedCosts.shares(metric, reference));
  }

  static Contrast of(double mean, double[] candidate, double[] reference) {
    double[] differences = new double[candidate.length];
    Arrays.setAll(differences, round -> candidate[round] - reference[round]);
    return new Contrast(
        candidate.length, mean, variance(differences), variance(candidate) + variance(reference));
  }

  /** From one log ratio for each round. */
  static Contrast of(List<Double> logRatios) {
    double[] values = logRatios.stream().mapToDouble(ratio -> ratio).toArray();
    return of(Mean.of(values).getAsDouble(), values, new double[values.length]);
  }

  private static double variance(double[] values) {
    return values.length < 2 ? 0 : Variance.of(values).getAsDouble();
  }

  /** What that many rounds would be, with the mean and variances of these. */
  Contrast grownTo(int rounds) {
    return new Contrast(rounds, mean, pairedVariance, pooledVariance);
  }

  /** Half the width of an interval with that risk. Infinite at a count where none is spent. */
  double radius(RiskSpending risk, boolean pooled) {
    double critical = risk.critical(count, pooled ? 2 * count - 2 : count - 1);
    return Double.isInfinite(critical)
        ? critical
        : critical * Math.sqrt((pooled ? pooledVariance : pairedVariance) / count);
  }
}
