package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/**
 * The time that one run of a comparison may take. It ends a comparison undecided, and never decides
 * one.
 */
final class TimeBudget {
  private static final double LEAST_SECONDS = 120;
  private static final int CHEAP_ROUNDS_ALLOWED = 40;
  private static final int DEAR_ROUNDS_ALLOWED = 20;

  private final ComparisonSetup setup;
  private final DoubleSupplier clock;
  private final double began;
  private final List<Double> roundSeconds = new ArrayList<>();
  private double lastRoundEnded;

  /** {@code secondsSpent} went on loading the first server before the comparison took it over. */
  TimeBudget(ComparisonSetup setup, DoubleSupplier clock, double secondsSpent) {
    this.setup = setup;
    this.clock = clock;
    began = clock.getAsDouble() - secondsSpent;
  }

  double elapsed() {
    return clock.getAsDouble() - began;
  }

  void roundEnded() {
    double now = elapsed();
    roundSeconds.add(now - lastRoundEnded);
    lastRoundEnded = now;
  }

  /** Leaves out the first round where there are others, since it also fills and probes. */
  double secondsPerRound() {
    return roundSeconds.isEmpty()
        ? 0
        : Samples.median(
            roundSeconds.subList(Math.min(1, roundSeconds.size() - 1), roundSeconds.size()));
  }

  boolean isSpent(boolean dear) {
    if (setup.budgetSeconds() > 0) {
      return elapsed() >= setup.budgetSeconds();
    }
    double rounds =
        Math.max(dear ? DEAR_ROUNDS_ALLOWED : CHEAP_ROUNDS_ALLOWED, 2 * setup.leastStarts());
    double finer = Math.max(1, Question.USUAL_DETECT / setup.finestChange());
    return roundSeconds.size() >= rounds * finer && elapsed() >= LEAST_SECONDS * finer;
  }

  /** Whether the user's own budget will have ended before that much more time has passed. */
  boolean endsWithin(double seconds) {
    return setup.budgetSeconds() > 0 && elapsed() + seconds >= setup.budgetSeconds();
  }
}
