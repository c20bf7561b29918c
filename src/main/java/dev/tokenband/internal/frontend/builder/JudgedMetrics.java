package dev.tokenband.internal.frontend.builder;

import dev.tokenband.ExpectBaseline;
import dev.tokenband.Metric;
import dev.tokenband.Sweep;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.support.TokenbandException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The metrics that a test's checks name, and whether its traffic can give them. */
final class JudgedMetrics {
  private JudgedMetrics() {}

  /** Those of bands, the baseline and the sweep. A comparison takes samples of its own. */
  static Set<Metric> namedIn(Declaration declared) {
    Set<Metric> named = EnumSet.noneOf(Metric.class);
    declared.bands().forEach(band -> named.add(band.metric()));
    declared
        .get(ExpectBaseline.class)
        .ifPresent(baseline -> named.addAll(List.of(baseline.metrics())));
    declared.get(Sweep.class).ifPresent(sweep -> named.add(sweep.metric()));
    return named;
  }

  /** Refuses a check on a metric that this traffic cannot give. */
  static void requireMeasurable(Declaration declared, Traffic traffic, Set<Metric> compared) {
    Set<Metric> asked = namedIn(declared);
    asked.addAll(compared);
    traffic.requireOffered(asked);
    if (traffic.findsCapacity()) {
      Require.that(
          traffic.slo().hasLimits(),
          "@Arrivals findCapacity searches for the rate that meets an SLO. Add @ExpectSlo.");
      Require.that(
          compared.isEmpty() && !declared.has(Sweep.class),
          "A comparison or a sweep needs the same schedule on both sides, which findCapacity does not give. Give one rate near the capacity, and judge GOODPUT.");
      Require.that(
          Set.of(Metric.CAPACITY).containsAll(asked),
          "With findCapacity the rates are not known beforehand, so a band or a baseline can judge only CAPACITY. Name that metric, or give fixed rates.");
    }
    Require.that(
        !asked.contains(Metric.PREFILL) || !traffic.scheduled(),
        "Under @Arrivals, prefill cannot be told from waiting in the queue. Judge TTFT_MS in place of PREFILL.");
    // The experiments decide, so that no check can be left with nothing to judge.
    traffic
        .askingFor(asked)
        .experiments()
        .forEach(experiment -> experiment.metrics().forEach(asked::remove));
    if (!asked.isEmpty()) {
      throw new TokenbandException(whyMissing(asked.iterator().next()));
    }
  }

  private static String whyMissing(Metric metric) {
    return switch (metric) {
      case CAPACITY -> "CAPACITY needs @Arrivals(findCapacity = true) and @ExpectSlo. Add them.";
      case GOODPUT -> "GOODPUT needs @ExpectSlo or @Arrivals. Add one of them.";
      case REQUEST_RATE ->
          "REQUEST_RATE needs @Arrivals, @Concurrency or @ExpectSlo. Add one of them.";
      case PREFILL ->
          "Where chats or a file's requests overlap, prefill cannot be told from waiting for other streams. Judge TTFT_MS in place of PREFILL, or remove @Concurrency.";
      default -> "This test's traffic gives no " + metric + ". Judge another metric.";
    };
  }
}
