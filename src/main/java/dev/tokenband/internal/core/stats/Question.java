package dev.tokenband.internal.core.stats;

/**
 * What a comparison must decide.
 *
 * @param detect the change to catch, as a fraction
 * @param bothWays whether a speed-up must be caught as surely as a slowdown
 */
public record Question(double detect, boolean bothWays) {
  /** A gate: is the candidate slower? */
  public static Question noSlower(double detect) {
    return new Question(detect, false);
  }

  /** A challenger against an incumbent: does it win, tie or lose? */
  public static Question whichIsFaster(double detect) {
    return new Question(detect, true);
  }
}
