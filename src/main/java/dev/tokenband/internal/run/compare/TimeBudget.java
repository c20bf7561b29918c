package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;

/** The time that a comparison may take, and how to spend it. */
final class TimeBudget {
  private static final double LEAST_SECONDS = 120;
  private static final int STARTS_ALLOWED = 40;
  private static final double USUAL_DETECT = 0.05;
  // About as many as a pass takes.
  private static final int STARTS_PLANNED = 16;
  // How far one start's own speed is from the next one's, as recorded on a pinned server.
  private static final double START_SPREAD = 0.012;
  // The spread of a few pairs is itself uncertain, so it counts only within these bounds.
  private static final double LEAST_PAIR_SPREAD = 0.02;
  private static final double MOST_PAIR_SPREAD = 0.1;
  // With fewer a start, a stall in one request of ten passes more than 5 times in 100.
  private static final int FEWEST_SINGLE_REQUESTS = 3;
  private static final int MOST_PAIRS = 64;

  private final ComparisonSetup setup;
  private final HostResources host;
  private final double began;
  private final List<Double> startSeconds = new ArrayList<>();

  TimeBudget(ComparisonSetup setup, HostResources host) {
    this.setup = setup;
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

  /** Leaves out the first pair of starts where there are others, since it also fills and probes. */
  double secondsPerStart() {
    return Samples.median(
        startSeconds.subList(Math.min(1, startSeconds.size() - 1), startSeconds.size()));
  }

  boolean exhausted() {
    return elapsed() >= limit();
  }

  boolean givenAndExhausted() {
    return setup.budgetSeconds() > 0 && exhausted();
  }

  double limit() {
    if (setup.budgetSeconds() > 0) {
      return setup.budgetSeconds();
    }
    return Math.max(LEAST_SECONDS, startSeconds.get(0) + STARTS_ALLOWED * secondsPerStart())
        * Math.max(1, USUAL_DETECT / setup.finestChange());
  }

  /**
   * The number of pairs a start that narrows the interval fastest, after Kalibera and Jones: the
   * dearer a start and the noisier a pair, the more pairs a start should serve.
   */
  int pairs(LoadPattern load, double setUpSeconds, double pairSeconds, Scorecard.Scatter scatter) {
    double spread = Math.max(LEAST_PAIR_SPREAD, Math.min(MOST_PAIR_SPREAD, scatter.spread()));
    double best = Math.sqrt(setUpSeconds / pairSeconds) * spread / START_SPREAD;
    // Noise that is small beside the change to catch needs no averaging.
    best = Math.min(best, Math.pow(3 * spread / scatter.change(), 2));
    if (!load.overlapping() && setup.finestChange() <= USUAL_DETECT) {
      best = Math.max(best, FEWEST_SINGLE_REQUESTS);
    }
    if (setup.budgetSeconds() > 0) {
      best =
          Math.min(
              best,
              setup.budgetSeconds() / (pairSeconds * STARTS_PLANNED * setup.experiments().size()));
    }
    return (int) Math.max(1, Math.min(MOST_PAIRS, Math.rint(best)));
  }
}
