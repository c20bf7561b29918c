package dev.tokenband.internal.core.result;

/** Of the prompt tokens that a server had seen before, how many it evaluated again. */
public record CacheUse(long seen, long evaluatedAgain) {
  public static final CacheUse NONE = new CacheUse(0, 0);

  public CacheUse plus(CacheUse other) {
    return new CacheUse(seen + other.seen, evaluatedAgain + other.evaluatedAgain);
  }

  public double hitRate() {
    return 1 - (double) evaluatedAgain / seen;
  }

  /** Such as "12 of 3000". */
  public String counts() {
    return evaluatedAgain + " of " + seen;
  }
}
