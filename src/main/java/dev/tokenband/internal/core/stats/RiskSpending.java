package dev.tokenband.internal.core.stats;

/**
 * Spreads one error rate over all the looks that a comparison may take, however many it does take.
 */
interface RiskSpending {
  /** The t statistic that decides at that many rounds; infinite if none does. */
  double critical(int rounds, int degreesOfFreedom);
}
