package dev.tokenband.internal.measure.metric;

/**
 * A scheduled request that failed or timed out.
 *
 * @param countsAsMs what the latencies hold for it, so that failing fast is no gain
 * @param followUp whether it was a turn after a chat's first
 */
public record LostRequest(
    long scheduledNanos, double countsAsMs, boolean timedOut, boolean followUp, String why) {}
