package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import java.util.function.Supplier;

/**
 * When to stop measuring one cell, and with what finding. An observation is one round: a start of
 * each server.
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

  /** Each start has a bias of its own, and fewer cannot show how large it is. */
  private static final int FEWEST_DEAR_STARTS = 3;

  private static final int FEWEST_STARTS = 4;

  /** Pooling doubles the degrees of freedom. Later there are enough, and pairing cancels drift. */
  private static final int MOST_POOLED_STARTS = 6;

  private final Metric metric;
  private final Question question;
  private final Regime regime;
  private final RiskSpending accusing;
  private final RiskSpending clearing;

  /** The log ratio that a pass must stay under. */
  private final double limit;

  SequentialRule(Metric metric, Question question, int cells, Regime regime) {
    this.metric = metric;
    this.question = question;
    this.regime = regime;
    limit = Estimate.logRatio(metric, provesGain() ? -question.size() : question.size());
    if (regime.dear()) {
      // Half, as on one side of a 99% interval. That leaves room for starts that have two speeds.
      accusing = PlannedLooks.forFailing(FALSE_ALARMS / 2 / cells);
      // Three starts a side fall wholly apart by chance more often than a gain may be claimed
      // wrongly.
      clearing =
          PlannedLooks.forPassing(
              falsePasses(), Math.max(regime.leastStarts(), provesGain() ? FEWEST_STARTS : 0));
    } else {
      accusing = new ConfidenceSequence(FALSE_ALARMS / cells);
      // A false pass is an error on one side, and a sequence spends half of its rate on each.
      clearing = new ConfidenceSequence(2 * falsePasses());
    }
  }

  private boolean provesGain() {
    return question.goal() == Question.Goal.FASTER_BY;
  }

  private double falsePasses() {
    return provesGain() ? FALSE_GAINS : MISSED_SLOWDOWNS;
  }

  double limit() {
    return limit;
  }

  int fewestStarts() {
    return regime.dear() ? FEWEST_DEAR_STARTS : FEWEST_STARTS;
  }

  /** With that many in its limit, an unchanged figure nearly always passes at the first look. */
  double standardErrorsOfASurePass() {
    return pools() ? 6 : 9;
  }

  /**
   * An untimed figure follows the work of its round, which both sides share, so it stays paired.
   */
  private boolean pools() {
    return !MetricTraits.of(metric).is(MetricTraits.Mark.UNTIMED)
        && regime.dear()
        && !regime.together();
  }

  StallCover stallCover() {
    return new StallCover(
        metric,
        question.cover() == Question.Cover.STALLS ? limit : 0,
        falsePasses(),
        regime.together());
  }

  /**
   * {@code handicap} is a loss that the mean may hide. It counts against a pass, and never towards
   * a failure.
   */
  Finding decide(Contrast starts, double handicap) {
    if (starts.count() < fewestStarts()) {
      return Finding.UNDECIDED;
    }
    double mean = starts.mean();
    double doubt = radius(starts, accusing);
    boolean changed = Math.abs(mean) >= leastThatFails() && Math.abs(mean) > doubt;
    if (provesGain() ? mean - doubt > limit : (changed && mean > 0)) {
      return Finding.SLOWER;
    }
    boolean clear =
        question.goal() == Question.Goal.WHICH_IS_FASTER
            ? changed || Math.abs(mean) + radius(starts, clearing) < limit
            // A few slow starts understate their own share, so the doubt about those seen adds to
            // the unseen.
            : mean
                    + handicap
                    + Math.hypot(unseenSlowStarts(starts.count()), radius(starts, clearing))
                < limit;
    if (!clear || starts.count() < regime.leastStarts()) {
      return Finding.UNDECIDED;
    }
    return changed || provesGain() ? Finding.FASTER : Finding.LEVEL;
  }

  /**
   * A few wild samples can keep the mean's interval open for a hundred rounds, though nearly every
   * pair is slower. Each round's median pair is blind to stalls, so it can only fail a figure. Its
   * risk is the half of the false alarms that the mean's interval leaves on its other side.
   */
  boolean failsByMostPairs(Contrast starts, Supplier<Contrast> medianPairs) {
    return regime.together()
        && question.goal() == Question.Goal.NO_SLOWER
        && question.asksForMean()
        && !MetricTraits.of(metric).is(MetricTraits.Mark.UNTIMED)
        && starts.mean() >= leastThatFails()
        && decide(medianPairs.get(), 0) == Finding.SLOWER;
  }

  private double leastThatFails() {
    return Estimate.logRatio(metric, question.size() / 2);
  }

  private double radius(Contrast starts, RiskSpending risk) {
    return starts.radius(risk, pools() && starts.count() <= MOST_POOLED_STARTS);
  }

  /**
   * Some builds are slow in only some of their starts, and a few good starts in a row look steady.
   * Where starts are cheap, a pass must hold even if the share that may have gone unseen is 20%
   * slower.
   */
  private double unseenSlowStarts(int starts) {
    if (regime.dear() || !regime.restarts()) {
      return 0;
    }
    // For a small detect, slow starts of 20% would take hundreds of starts to rule out.
    return (1 - Math.pow(UNSEEN_SLOW_STARTS, 1.0 / starts))
        * Math.min(WORST_START, 4 * Math.abs(limit));
  }

  /** A fault in this share of all starts would have shown in that many, 95 times in 100. */
  static double shareRuledOut(int starts) {
    return 1 - Math.pow(MISSED_SLOWDOWNS, 1.0 / starts);
  }

  Estimate estimate(Contrast starts, double handicap) {
    double radius = radius(starts, shown(accusing));
    return new Estimate(
        Estimate.slowdown(metric, starts.mean()),
        Estimate.slowdown(metric, starts.mean() - radius),
        Estimate.slowdown(metric, starts.mean() + radius),
        Estimate.slowdown(metric, starts.mean() + handicap + radius(starts, shown(clearing))));
  }

  private static RiskSpending shown(RiskSpending risk) {
    return risk instanceof PlannedLooks looks ? looks.atAnyCount() : risk;
  }

  /** About when and how it would be decided, if the mean and the noise stay as they are. */
  Forecast forecast(Contrast starts, double handicap) {
    int size = starts.count() + 1;
    Finding finding;
    while ((finding = decide(starts.grownTo(size), handicap)) == Finding.UNDECIDED
        && size < MOST_STARTS_FORESEEN) {
      size =
          clearing instanceof PlannedLooks looks
              ? looks.lookAfter(size)
              : size + 1 + (size - starts.count()) / 6;
    }
    return new Forecast(size - starts.count(), finding);
  }

  /** The starts that a pass takes at the {@link #calmMean}, without any noise. */
  int startsOfAPass() {
    return forecast(new Contrast(0, calmMean(), 0, 0), 0).moreStarts();
  }

  /** That of an unchanged server, or of one with twice the gain that is asked for. */
  double calmMean() {
    return provesGain() ? 2 * limit : 0;
  }
}
