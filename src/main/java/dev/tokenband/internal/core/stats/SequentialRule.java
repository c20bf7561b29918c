package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;

/**
 * When to stop measuring one cell, and with what finding. An observation is one pair of server
 * starts.
 *
 * <p>The cells of a test share the false alarms, so that an unchanged server fails 1 test in 100 at
 * most. False passes need no sharing: a test passes only if the slow cell itself is cleared.
 */
final class SequentialRule {
  private static final double FALSE_ALARMS = 0.01;
  private static final double MISSED_SLOWDOWNS = 0.05;
  private static final double FALSE_GAINS = 0.01;
  private static final double UNSEEN_SLOW_STARTS = 0.02;
  private static final double WORST_START = Math.log(1.25);
  private static final int MOST_STARTS_FORESEEN = 1_000_000;

  private final Metric metric;
  private final Question question;
  private final ConfidenceSequence accusing;
  private final ConfidenceSequence clearing;

  /** The log ratio that a pass must stay under. */
  private final double limit;

  SequentialRule(Metric metric, Question question, int cells) {
    this.metric = metric;
    this.question = question;
    boolean provesGain = question.goal() == Question.Goal.FASTER_BY;
    accusing = new ConfidenceSequence(FALSE_ALARMS / cells);
    // A false pass is an error on one side, and a sequence spends half of its rate on each.
    clearing = new ConfidenceSequence(2 * (provesGain ? FALSE_GAINS : MISSED_SLOWDOWNS));
    limit = Estimate.logRatio(metric, provesGain ? -question.size() : question.size());
  }

  /** A pass that {@link #couldHideSlowStarts} is not yet a finding. */
  Finding decide(RunningMean starts) {
    Finding finding = decideOnStartsSeen(starts);
    return finding != Finding.SLOWER && couldHideSlowStarts(starts) ? Finding.UNDECIDED : finding;
  }

  /** Takes the starts so far as typical of all. */
  Finding decideOnStartsSeen(RunningMean starts) {
    if (starts.count() < PairedEvidence.FEWEST_STARTS) {
      return Finding.UNDECIDED;
    }
    double mean = starts.mean();
    if (question.goal() == Question.Goal.FASTER_BY) {
      if (mean - accusing.radius(starts) > limit) {
        return Finding.SLOWER;
      }
      return mean + clearing.radius(starts) < limit ? Finding.FASTER : Finding.UNDECIDED;
    }
    double size = Math.abs(mean);
    if (size >= Estimate.logRatio(metric, question.size() / 2) && size > accusing.radius(starts)) {
      return mean > 0 ? Finding.SLOWER : Finding.FASTER;
    }
    double worst = question.goal() == Question.Goal.WHICH_IS_FASTER ? size : mean;
    return worst + clearing.radius(starts) < limit ? Finding.LEVEL : Finding.UNDECIDED;
  }

  /**
   * Some builds are slow in only some of their starts, and a few good starts in a row look steady.
   * So a pass must hold even if the share of starts that may have gone unseen is 20% slower.
   */
  private boolean couldHideSlowStarts(RunningMean starts) {
    if (question.goal() == Question.Goal.WHICH_IS_FASTER) {
      return false;
    }
    double unseenShare = 1 - Math.pow(UNSEEN_SLOW_STARTS, 1.0 / starts.count());
    // For a small detect, slow starts of 20% would take hundreds of starts to rule out.
    double slowStart = Math.min(WORST_START, 4 * Math.abs(limit));
    // A few stalls understate their own share, so the doubt about the starts seen adds to that.
    return starts.mean() + Math.hypot(unseenShare * slowStart, clearing.radius(starts)) >= limit;
  }

  Estimate estimate(RunningMean starts) {
    double radius = accusing.radius(starts);
    return new Estimate(
        Estimate.slowdown(metric, starts.mean()),
        Estimate.slowdown(metric, starts.mean() - radius),
        Estimate.slowdown(metric, starts.mean() + radius),
        Estimate.slowdown(metric, starts.mean() + clearing.radius(starts)));
  }

  /** About how many starts in all would decide, if the mean and the noise stay as they are. */
  int startsNeeded(RunningMean starts) {
    int size = Math.max(PairedEvidence.FEWEST_STARTS, starts.count() + 1);
    while (starts.count() > 1
        && size < MOST_STARTS_FORESEEN
        && decide(starts.grownTo(size)) == Finding.UNDECIDED) {
      size += 1 + size / 20;
    }
    return size;
  }
}
