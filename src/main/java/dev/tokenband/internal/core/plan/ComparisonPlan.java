package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.EnumSet;
import java.util.List;

/**
 * A paired comparison.
 *
 * @param reference complete: what it left out is already taken from the server under test
 * @param against the reference in words, such as "release 8646"
 * @param budgetSeconds 0 to scale it to the workload
 */
public record ComparisonPlan(
    ServerPlan reference, String against, double detect, List<Metric> metrics, int budgetSeconds) {
  public ComparisonPlan {
    Require.that(
        detect > 0 && detect < 1,
        "@ExpectNoSlowerThan detect is "
            + Numbers.plain(detect)
            + ". Give a fraction between 0 and 1, such as 0.05 for 5%.");
    Require.atLeast("@ExpectNoSlowerThan budgetSeconds", budgetSeconds, 0);
    Require.metrics(
        "@ExpectNoSlowerThan", metrics, EnumSet.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS));
  }
}
