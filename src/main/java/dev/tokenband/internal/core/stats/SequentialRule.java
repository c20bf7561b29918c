package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;

/**
 * When to stop, and with what finding. An observation is one pair of server starts.
 *
 * <p>The cells share the false alarms, so that an unchanged server fails 1 test in 100 at most.
 * Misses need no sharing: a test passes only if the slow cell itself is cleared.
 */
final class SequentialRule {
  private static final double FALSE_ALARMS = 0.01;
  private static final double MISSES = 0.05;
  private static final int MOST_STARTS_FORESEEN = 1_000_000;

  private final Question question;
  private final ConfidenceSequence accusing;
  // A miss is an error on one side, and the sequence spends half of its rate on each.
  private final ConfidenceSequence clearing = new ConfidenceSequence(2 * MISSES);

  SequentialRule(Question question, int cells) {
    this.question = question;
    accusing = new ConfidenceSequence(FALSE_ALARMS / cells);
  }

  Finding decide(Metric metric, RunningMean starts) {
    if (starts.count() < PairedEvidence.FEWEST_STARTS) {
      return Finding.UNDECIDED;
    }
    double size = Math.abs(starts.mean());
    if (size >= Estimate.logRatio(metric, question.detect() / 2)
        && size > accusing.radius(starts)) {
      return starts.mean() > 0 ? Finding.SLOWER : Finding.FASTER;
    }
    double worst = (question.bothWays() ? size : starts.mean()) + clearing.radius(starts);
    return worst < Estimate.logRatio(metric, question.detect()) ? Finding.LEVEL : Finding.UNDECIDED;
  }

  Estimate estimate(Metric metric, RunningMean starts) {
    double radius = accusing.radius(starts);
    return new Estimate(
        Estimate.slowdown(metric, starts.mean()),
        Estimate.slowdown(metric, starts.mean() - radius),
        Estimate.slowdown(metric, starts.mean() + radius));
  }

  /** About how many starts in all would decide, if the mean and the noise stay as they are. */
  int startsNeeded(Metric metric, RunningMean starts) {
    int size = Math.max(PairedEvidence.FEWEST_STARTS, starts.count() + 1);
    while (starts.count() > 1
        && size < MOST_STARTS_FORESEEN
        && decide(metric, starts.grownTo(size)) == Finding.UNDECIDED) {
      size += 1 + size / 20;
    }
    return size;
  }
}
