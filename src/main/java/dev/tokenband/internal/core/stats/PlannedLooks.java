package dev.tokenband.internal.core.stats;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * One-sided t-tests at a few fixed numbers of rounds, whose risks add up to the error rate. Most of
 * it goes on the first looks, so a steady server needs fewer starts than under a confidence
 * sequence.
 */
final class PlannedLooks implements RiskSpending {
  /**
   * Each later look comes after half as many rounds again, and gets half the risk of the one
   * before.
   */
  private static final int[] FIRST_LOOKS = {3, 4, 6, 9, 14, 20};

  private static final double[] PASSING_SHARES = {0.4, 0.2, 0.16, 0.1, 0.06, 0.04};

  /**
   * With two speeds, three starts a side fall wholly apart 1 time in 64: too often for a failure.
   */
  private static final double[] FAILING_SHARES = {0, 0.4, 0.2, 0.15, 0.1, 0.075};

  /** Few risks and counts occur, and a forecast asks for them again and again. */
  private static final Map<List<Number>, Double> CRITICAL_VALUES = new ConcurrentHashMap<>();

  private final double errorRate;
  private final double[] shares;
  private final int firstLook;

  private PlannedLooks(double errorRate, double[] shares, int firstLook) {
    this.errorRate = errorRate;
    this.shares = shares;
    this.firstLook = firstLook;
  }

  /** A look at {@code leastRounds} takes the place, and the risk, of all before it. */
  static PlannedLooks forPassing(double errorRate, int leastRounds) {
    return new PlannedLooks(errorRate, PASSING_SHARES, Math.max(FIRST_LOOKS[0], leastRounds));
  }

  static PlannedLooks forFailing(double errorRate) {
    return new PlannedLooks(errorRate, FAILING_SHARES, FIRST_LOOKS[1]);
  }

  @Override
  public double critical(int rounds, int degreesOfFreedom) {
    return critical(riskAt(rounds), degreesOfFreedom);
  }

  /**
   * For showing an interval at any count: the risk is that of the nearest look so far, or the
   * first.
   */
  RiskSpending atAnyCount() {
    return (rounds, degreesOfFreedom) -> {
      int look = Math.max(rounds, firstLook);
      while (riskAt(look) == 0) {
        look--;
      }
      return critical(riskAt(look), degreesOfFreedom);
    };
  }

  /** The next count at which a test may pass or fail. */
  int lookAfter(int rounds) {
    int index = 0;
    while (look(index) <= rounds) {
      index++;
    }
    return rounds < firstLook ? Math.min(firstLook, look(index)) : look(index);
  }

  double riskAt(int rounds) {
    double risk = 0;
    for (int index = 0; rounds >= firstLook && look(index) <= rounds; index++) {
      if (look(index) == rounds || rounds == firstLook) {
        int last = Math.min(index, shares.length - 1);
        risk += errorRate * Math.scalb(shares[last], last - index);
      }
    }
    return risk;
  }

  private static int look(int index) {
    return index < FIRST_LOOKS.length ? FIRST_LOOKS[index] : look(index - 1) * 3 / 2;
  }

  private static double critical(double risk, int degreesOfFreedom) {
    return risk == 0
        ? Double.POSITIVE_INFINITY
        : CRITICAL_VALUES.computeIfAbsent(
            List.of(risk, degreesOfFreedom),
            key -> TDistribution.of(degreesOfFreedom).inverseSurvivalProbability(risk));
  }
}
