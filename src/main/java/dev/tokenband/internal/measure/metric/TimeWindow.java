package dev.tokenband.internal.measure.metric;

/** The part of a sample that counts, in nanoseconds on the sample's clock. */
public record TimeWindow(long start, long end) {
  /** For a fixed amount of work, all of which counts. */
  public static final TimeWindow ALWAYS = new TimeWindow(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);

  /** For the requests that end while a load is still building up. */
  public static final TimeWindow NEVER = new TimeWindow(0, 0);

  public boolean holds(long nanos) {
    return nanos > start && nanos <= end;
  }

  /** How much of the time between two moments lies inside. */
  public long overlap(long from, long to) {
    return Math.max(0, Math.min(to, end) - Math.max(from, start));
  }

  public long nanos() {
    return end - start;
  }
}
