package dev.tokenband.internal.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A paired comparison with a reference server.
 *
 * @param against the reference in words, such as "release 8646"
 * @param mode "interleaved", or "alternating starts" where both servers did not fit in memory
 * @param firstDifferentToken where greedy output first differed between the sides, from 1
 * @param differences what differed between the two set-ups, likeliest cause first
 */
public record Comparison(
    String against,
    @Nullable Setup reference,
    String mode,
    double detect,
    int starts,
    int pairs,
    double seconds,
    List<Change> changes,
    @Nullable Integer firstDifferentToken,
    List<String> differences) {

  /**
   * The change in one cell, as a fraction: positive is slower, negative is faster.
   *
   * @param perStart the estimate of each pair of starts
   */
  public record Change(
      Cell cell,
      Outcome outcome,
      double slowdown,
      double low,
      double high,
      List<Double> perStart) {}
}
