package dev.tokenband.internal.core.stats;

import dev.tokenband.internal.support.Samples;

/**
 * What a comparison must decide about one figure.
 *
 * @param size the change that matters, as a fraction
 * @param percentile which percentile to compare, or NaN for the mean
 * @param unnoticed a change that does not matter whatever its share, in the metric's unit
 */
public record Question(Goal goal, double size, double percentile, Cover cover, double unnoticed) {
  public Question(Goal goal, double size, double percentile, Cover cover) {
    this(goal, size, percentile, cover, 0);
  }

  public Question(Goal goal, double size, double percentile) {
    this(goal, size, percentile, goal == Goal.WHICH_IS_FASTER ? Cover.STEADY : Cover.STALLS);
  }

  /** Which kinds of slowdown a pass must rule out. */
  public enum Cover {
    /** Also one that lies wholly in one request of ten, which takes more requests. */
    STALLS,
    STEADY,
    /**
     * As STEADY, for a figure that nobody named, and that may cost only a request or two a start.
     */
    GUARD
  }

  public enum Goal {
    /** Rule out a slowdown of {@code size}. */
    NO_SLOWER,
    /** Prove a gain of {@code size}. */
    FASTER_BY,
    /** Tell a win, a tie and a loss apart. */
    WHICH_IS_FASTER
  }

  public static final double USUAL_DETECT = 0.05;
  public static final double CHECKUP_DETECT = 0.1;

  /** Asked of TTFT beside a pace that says nothing about it, or that queueing would improve. */
  public static final Question NO_LONG_WAIT = noSlower(0.5).covering(Cover.GUARD);

  public Question covering(Cover other) {
    return new Question(goal, size, percentile, other, unnoticed);
  }

  /** With a size that is no less than {@code unnoticed} of that figure, in whole percent. */
  public Question at(double figure) {
    double least = unnoticed == 0 ? 0 : Math.ceil(100 * unnoticed / figure) / 100;
    return new Question(goal, Math.max(size, least), percentile, cover, unnoticed);
  }

  public static Question noSlower(double detect) {
    return new Question(Goal.NO_SLOWER, detect, Double.NaN);
  }

  public static Question fasterBy(double gain) {
    return new Question(Goal.FASTER_BY, gain, Double.NaN);
  }

  public static Question whichIsFaster(double detect) {
    return new Question(Goal.WHICH_IS_FASTER, detect, Double.NaN);
  }

  public boolean asksForMean() {
    return Double.isNaN(percentile);
  }

  /** How many values of each side one pair of starts must hold. */
  public long valuesNeeded() {
    return asksForMean() ? 1 : Samples.neededFor(percentile);
  }
}
