package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.stats.PairedEvidence;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;

/** The time that a comparison may take, and how to spend it. */
final class TimeBudget {
  private static final double LEAST_SECONDS = 120;
  private static final int STARTS_ALLOWED = 30;
  private static final double USUAL_DETECT = 0.05;
  // How far a start's own speed is from the next one's, as recorded on a pinned server.
  private static final double START_SPREAD = 0.008;
  // The spread of a few pairs is itself uncertain, so it counts only within these bounds.
  private static final double LEAST_PAIR_SPREAD = 0.025;
  private static final double MOST_PAIR_SPREAD = 0.1;
  private static final int MOST_PAIRS = 64;

  private final ComparisonSetup contest;
  private final HostResources host;
  private final double began;
  private final List<Double> startSeconds = new ArrayList<>();

  TimeBudget(ComparisonSetup contest, HostResources host) {
    this.contest = contest;
    this.host = host;
    began = host.seconds();
  }

  double elapsed() {
    return host.seconds() - began;
  }

  /** One more pair of starts took that long. */
  void spent(double seconds) {
    startSeconds.add(seconds);
  }

  /** Without the first pair of starts where there are others: it installs, fills and probes. */
  double secondsPerStart() {
    return Samples.median(
        startSeconds.subList(Math.min(1, startSeconds.size() - 1), startSeconds.size()));
  }

  boolean exhausted() {
    return elapsed() >= limit();
  }

  double limit() {
    if (contest.budgetSeconds() > 0) {
      return contest.budgetSeconds();
    }
    return Math.max(LEAST_SECONDS, startSeconds.get(0) + STARTS_ALLOWED * secondsPerStart())
        * Math.max(1, USUAL_DETECT / contest.question().detect());
  }

  /**
   * The even number of pairs a start that narrows the interval fastest, after Kalibera and Jones:
   * the dearer a start and the noisier a pair, the more pairs a start should serve. A given budget
   * must hold twice the fewest starts.
   */
  int pairs(double setUpSeconds, double pairSeconds, double pairSpread, int drills) {
    double spread = Math.max(LEAST_PAIR_SPREAD, Math.min(MOST_PAIR_SPREAD, pairSpread));
    double best = Math.sqrt(setUpSeconds / pairSeconds) * spread / START_SPREAD;
    if (contest.budgetSeconds() > 0) {
      best =
          Math.min(
              best,
              contest.budgetSeconds()
                  / (2.0 * PairedEvidence.FEWEST_STARTS * drills * pairSeconds));
    }
    return 2 * (int) Math.max(1, Math.min(MOST_PAIRS / 2.0, Math.rint(best / 2)));
  }
}
