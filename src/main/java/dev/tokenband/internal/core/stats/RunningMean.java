package dev.tokenband.internal.core.stats;

/** The running mean and spread of a sample, by Welford's update. */
record RunningMean(int count, double mean, double squaredDeviations) {
  static final RunningMean EMPTY = new RunningMean(0, 0, 0);

  RunningMean plus(double value) {
    double next = mean + (value - mean) / (count + 1);
    return new RunningMean(count + 1, next, squaredDeviations + (value - mean) * (value - next));
  }

  /** What a sample of that size would be, with the mean and variance of this one. */
  RunningMean grownTo(int size) {
    return new RunningMean(size, mean, squaredDeviations * (size - 1) / (count - 1));
  }

  double standardError() {
    return Math.sqrt(squaredDeviations / (count - 1) / count);
  }
}
