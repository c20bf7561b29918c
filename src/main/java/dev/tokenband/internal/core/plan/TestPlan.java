package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test, validated as a whole.
 *
 * @param measuresRuns whether the workload's runs (or windows, under concurrency) are measured
 */
public record TestPlan(
    TestIdentity identity,
    Settings settings,
    ServerPlan server,
    WorkloadPlan workload,
    @Nullable ConcurrencyPlan concurrency,
    FencePlan fences,
    Expectations expectations,
    @Nullable SweepPlan sweep,
    boolean measuresRuns) {

  public TestPlan {
    List<Integer> streams = concurrency == null ? List.of(1) : concurrency.streams();
    for (Band band : expectations.bands()) {
      boolean ownPrefill = band.metric() == Metric.PREFILL && workload.prefillTokens() > 0;
      Require.that(
          !ownPrefill || band.context() == 0 || band.context() == workload.prefillTokens(),
          "A prefill band is for context "
              + band.context()
              + ", but prefillTokens is "
              + workload.prefillTokens()
              + ". Make them equal, or leave the band's context out.");
      Require.that(
          ownPrefill || band.context() == 0 || workload.contexts().contains(band.context()),
          "A band is for context "
              + band.context()
              + ", but this test measures "
              + workload.contexts()
              + ". Add it to @Context, or change the band's context.");
      Require.that(
          band.concurrency() == 0 || streams.contains(band.concurrency()),
          "A band is for concurrency "
              + band.concurrency()
              + ", but this test measures "
              + streams
              + ". Add it to @Concurrency, or change the band's concurrency.");
    }
    Require.that(
        sweep == null || server instanceof LlamaPlan,
        "@Sweep changes llama-server's flags, so it needs @LlamaServer in place of @OpenAiServer.");
    Require.that(
        concurrency == null || (sweep == null && expectations.comparison() == null),
        "@Sweep and @ExpectNoSlowerThan measure one stream. Move @Concurrency to a test of its own.");
    Require.that(
        concurrency == null || !workload.prefillOnce(),
        "prefillOnce repeats one stream's decoding, so it cannot go with @Concurrency. Remove one of them.");
  }

  /** The slots that a launched server needs. */
  public int slots() {
    return concurrency == null ? 1 : Collections.max(concurrency.streams());
  }
}
