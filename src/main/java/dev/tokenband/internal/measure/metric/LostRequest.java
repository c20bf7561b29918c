package dev.tokenband.internal.measure.metric;

/**
 * A scheduled request that failed or timed out.
 *
 * @param countsAsMs the time-out, which the waits hold for it, so that failing fast is no gain
 * @param followUp whether it was a turn after a chat's first
 */
public record LostRequest(
    long scheduledNanos, double countsAsMs, boolean timedOut, boolean followUp, String why) {
  /** An answer that keeps coming may take this many time-outs in all. */
  public static final int STREAMING_FACTOR = 10;

  /** As long as the slowest answer that is waited for, so that refusing it is no gain either. */
  double latencyMs() {
    return STREAMING_FACTOR * countsAsMs;
  }
}
