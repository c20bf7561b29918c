package dev.tokenband.internal.core.stats;

/**
 * How a comparison's starts are taken, which decides how they are judged. None of it depends on the
 * budget, or on which side is faster.
 *
 * @param dear whether loading takes so long that the fewest starts are wanted
 * @param together whether both starts of a round were up at once, and shared their noise
 * @param restarts whether each round has a new start of the server under test
 * @param leastStarts what the user asks for; 0 for no more than the rule needs
 */
public record Regime(boolean dear, boolean together, boolean restarts, int leastStarts) {
  /**
   * Loads are cheap while those that cover erratic starts, 11 more rounds, add at most a minute.
   */
  private static final double MOST_CHEAP_ROUND_SECONDS = 60.0 / 11;

  /** {@code roundSeconds} is what loading both servers takes. */
  public static boolean isDear(double roundSeconds) {
    return roundSeconds > MOST_CHEAP_ROUND_SECONDS;
  }
}
