package dev.tokenband.internal.core.plan;

import java.time.Duration;
import java.util.List;

/** Sustained parallel streams, at each of these counts in turn. */
public record ConcurrencyPlan(List<Integer> streams, Duration window) {
  public ConcurrencyPlan {
    Require.distinctAndPositive("@Concurrency", streams);
    Require.that(
        !window.isNegative() && !window.isZero(), "@Concurrency windowSeconds must be 1 or more.");
  }
}
