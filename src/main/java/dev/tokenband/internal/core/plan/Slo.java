package dev.tokenband.internal.core.plan;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.support.Numbers;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Limits for each request, NaN where left out, and the share of requests that must meet them. */
public record Slo(double ttftMs, double tpotMs, double latencyMs, double share) {
  /** A request only has to end well. */
  public static final Slo NONE = new Slo(Double.NaN, Double.NaN, Double.NaN, 1);

  /** As a test declares it. */
  public static Slo of(double ttftMs, double tpotMs, double latencyMs, double share) {
    Slo slo = new Slo(ttftMs, tpotMs, latencyMs, share);
    Require.that(slo.hasLimits(), "@ExpectSlo has no limit. Give ttftMs, tpotMs or latencyMs.");
    for (double limit : new double[] {ttftMs, tpotMs, latencyMs}) {
      Require.that(
          !(limit <= 0) && !Double.isInfinite(limit),
          "@ExpectSlo has a limit of "
              + limit
              + ". Give a positive number of milliseconds, or leave that limit out.");
    }
    Require.that(
        share > 0 && share <= 0.9999,
        "@ExpectSlo share is "
            + share
            + ". Give a fraction above 0 and up to 0.9999, such as 0.95; no test can show that all requests will be on time.");
    return slo;
  }

  public boolean hasLimits() {
    return !limits().isEmpty();
  }

  /** The longest wait for a first token that can still meet the limits, if they bound it. */
  public OptionalDouble longestWaitMs() {
    return DoubleStream.of(ttftMs, latencyMs).filter(Double::isFinite).min();
  }

  /** Such as "TTFT 500 ms, TPOT 50 ms". Baseline keys hold this text. */
  public String limits() {
    return Stream.of(
            Map.entry("TTFT ", ttftMs),
            Map.entry("TPOT ", tpotMs),
            Map.entry("latency ", latencyMs))
        .filter(limit -> Double.isFinite(limit.getValue()))
        .map(limit -> limit.getKey() + Numbers.plain(limit.getValue()) + " ms")
        .collect(joining(", "));
  }
}
