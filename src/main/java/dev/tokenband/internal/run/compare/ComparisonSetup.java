package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.List;
import java.util.function.Supplier;

/**
 * Two servers to compare. Each supplier starts a fresh one at every call; the comparison stops it.
 *
 * @param against the reference in words, such as "release 8646"
 * @param metrics any of DECODE, PREFILL and TTFT_MS
 * @param budgetSeconds 0 to scale it to the workload
 */
public record ComparisonSetup(
    Supplier<ServerHandle> candidate,
    Supplier<ServerHandle> reference,
    String against,
    WorkloadPlan workload,
    List<Metric> metrics,
    Question question,
    int budgetSeconds,
    Style style) {

  /** How finely the two sides may be interleaved. */
  public enum Style {
    /** As finely as the servers and the memory allow. */
    FINEST,
    /** Every burst generates all of the workload's tokens. */
    WHOLE_RUNS,
    /** The two cannot be up together, because they listen on the same port. */
    ONE_AT_A_TIME
  }
}
