package dev.tokenband.internal.core.stats;

/** What the evidence says about the candidate in one cell. */
public enum Finding {
  /**
   * Surely slower, by an estimate of at least half of {@code detect}; or surely short of a gain.
   */
  SLOWER,
  /** Surely faster, by as much; or surely by the gain that was asked for. */
  FASTER,
  /** A change of {@code detect} is ruled out, in each direction that the question asks about. */
  LEVEL,
  UNDECIDED
}
