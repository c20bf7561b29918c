package dev.tokenband.internal.core.stats;

import dev.tokenband.internal.core.result.Attainment;
import org.apache.commons.statistics.distribution.BetaDistribution;

/**
 * Whether a share of the requests is shown to meet an SLO. It takes Clopper and Pearson's bounds at
 * the effective number of trials, since late requests come in runs.
 */
public final class ShareRule {
  /** How often a caller may look at a growing sample. The risks below are those of one look. */
  public static final int MOST_LOOKS = 4;

  private static final double FALSE_PASS = 0.0025;
  private static final double FALSE_ALARM = 0.0025;

  public enum Standing {
    HELD,
    MISSED,
    OPEN
  }

  private ShareRule() {}

  public static Standing decide(Attainment seen, double share) {
    if (seen.overload() != null) {
      // A queue that keeps growing passes any limit in the end, so it never counts as held.
      return seen.share() < share ? Standing.MISSED : Standing.OPEN;
    }
    if (atLeast(seen) >= share) {
      return Standing.HELD;
    }
    return atMost(seen) < share ? Standing.MISSED : Standing.OPEN;
  }

  public static double atLeast(Attainment seen) {
    return lowerBound(seen.share(), seen.independentRequests(), FALSE_PASS);
  }

  public static double atMost(Attainment seen) {
    return 1 - lowerBound(1 - seen.share(), seen.independentRequests(), FALSE_ALARM);
  }

  private static double lowerBound(double share, double trials, double risk) {
    return share * trials == 0
        ? 0
        : BetaDistribution.of(share * trials, (1 - share) * trials + 1)
            .inverseCumulativeProbability(risk);
  }

  /** The fewest requests that can pass, if none of them misses. */
  public static long fewestRequests(double share) {
    return (long) Math.ceil(Math.log(FALSE_PASS) / Math.log(share));
  }
}
