package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import java.util.ArrayList;
import java.util.List;

/**
 * How many requests the server under test must answer before one cell may pass. An interval knows
 * only the stalls that it has seen, so it cannot rule out a slowdown that lies wholly in one
 * request of ten. Either stalls were too rare for that, or the mean of all requests is too low for
 * it.
 */
final class StallCover {
  private static final double STALLING_SHARE = 0.1;

  /**
   * Of the risk of a false pass, this much goes on seeing no stall, and the rest on seeing too few.
   */
  private static final double RISK_ON_NONE = 0.6;

  /** Each stall that is seen must be followed by enough calm requests to make it look rare. */
  private static final int REQUESTS_FOR_A_STALL = 45;

  /** The standard errors by which the mean must lie below the limit, where stalls are common. */
  private static final double STANDARD_ERRORS = 3.5;

  /** Counting ends here, and no more than this is asked for at once. */
  private static final int MANY_REQUESTS = 150;

  private final Metric metric;
  private final boolean together;
  private final double limit;
  private final double stallSize;
  private final int calmRequests;
  private final List<Double> excesses = new ArrayList<>();
  private double candidateCost;
  private double referenceCost;
  private int requests;
  private int stalls;

  /**
   * {@code limit} is the log ratio that must be ruled out with that {@code risk}; 0 asks for no
   * cover.
   */
  StallCover(Metric metric, double limit, double risk, boolean together) {
    this.metric = metric;
    this.together = together;
    this.limit = limit;
    stallSize = Math.expm1(Math.abs(limit)) / STALLING_SHARE;
    calmRequests =
        limit == 0
            ? 0
            : (int) Math.ceil(Math.log(RISK_ON_NONE * risk) / Math.log1p(-STALLING_SHARE));
  }

  /** Takes both starts of a round, each also as one figure. */
  void add(
      StartFigures candidate,
      double candidateFigure,
      StartFigures reference,
      double referenceFigure) {
    boolean counts = calmRequests > 0 && requests < MANY_REQUESTS;
    requests += candidate.requests();
    candidateCost += candidate.requests() * PairedCosts.cost(metric, candidateFigure);
    referenceCost += candidate.requests() * PairedCosts.cost(metric, referenceFigure);
    if (counts) {
      countStalls(candidate.samples(), reference.samples());
    }
  }

  /**
   * A sample stalled if it took longer than usual by half of what one such stall would add. It
   * stands out against its pair where it has one, and else against its own start.
   */
  private void countStalls(List<Double> own, List<Double> other) {
    List<Double> logCosts = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      logCosts.add(PairedCosts.logRatio(metric, own.get(i), together ? other.get(i) : own.get(0)));
    }
    double usual = together ? 0 : lowerMedian(logCosts);
    logCosts.forEach(cost -> excesses.add(cost - usual));
    double requestsInASample = (double) requests / excesses.size();
    double edge = lowerMedian(excesses) + Math.log1p(stallSize / 2 / requestsInASample);
    stalls = (int) excesses.stream().filter(excess -> excess > edge).count();
  }

  private static double lowerMedian(List<Double> values) {
    return values.stream().sorted().toList().get((values.size() - 1) / 2);
  }

  int requests() {
    return requests;
  }

  int stalls() {
    return stalls;
  }

  int missingRequests() {
    if (stalls == 0) {
      return Math.max(0, calmRequests - requests);
    }
    int byCount = calmRequests + REQUESTS_FOR_A_STALL * stalls;
    double needed =
        Math.min(byCount <= MANY_REQUESTS ? byCount : Double.POSITIVE_INFINITY, neededByTheMean());
    return (int) Math.max(0, Math.min(MANY_REQUESTS, Math.ceil(needed) - requests));
  }

  /** The standard error is that of a server that does stall so, and not that of what was seen. */
  private double neededByTheMean() {
    double room =
        Math.min(stallSize * STALLING_SHARE, Math.exp(limit) - candidateCost / referenceCost);
    double spread = stallSize * Math.sqrt(STALLING_SHARE * (1 - STALLING_SHARE));
    return room <= 0 ? Double.POSITIVE_INFINITY : Math.pow(STANDARD_ERRORS * spread / room, 2);
  }
}
