package dev.tokenband.internal.core.stats;

/**
 * Intervals for a normal mean of unknown variance that hold at every sample size at once, so that
 * one may look after each observation and stop at will. They invert the mixture t-test of Lindon
 * and others (arXiv:2210.08589), whose statistic is a martingale.
 */
final class ConfidenceSequence implements RiskSpending {
  private final double errorRate;
  private final double precision;

  /** With that chance at most, any of the two-sided intervals ever misses the mean. */
  ConfidenceSequence(double errorRate) {
    this.errorRate = errorRate;
    // Any precision is valid. This one is narrowest at about five observations, where most
    // comparisons end, and is finite from four on at every error rate.
    this.precision = 1.5 * Math.pow(errorRate, 2.0 / 3);
  }

  @Override
  public double critical(int rounds, int degreesOfFreedom) {
    return criticalValue(rounds, degreesOfFreedom, precision, errorRate);
  }

  /** The t statistic at which the martingale reaches 1 / errorRate; infinite if it cannot. */
  static double criticalValue(int count, int degreesOfFreedom, double precision, double errorRate) {
    double shrinkage = precision / (precision + count);
    double root = Math.pow(shrinkage * errorRate * errorRate, 1.0 / (degreesOfFreedom + 1));
    return root <= shrinkage
        ? Double.POSITIVE_INFINITY
        : Math.sqrt(degreesOfFreedom * (1 - root) / (root - shrinkage));
  }
}
