package dev.tokenband.benchmarks;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.ComparisonPlan;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.run.compare.ComparisonSetup;
import dev.tokenband.internal.run.compare.PairedComparison;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How the comparison benchmarks run their servers.
 *
 * @param cpus the CPUs that both servers are pinned to, or empty
 */
record Setting(int threads, String cpus) {
  static final Path FOLDER = Path.of("target", "benchmarks", "comparison").toAbsolutePath();
  static final int CONTEXT = 256;
  static final Setting ONE_THREAD =
      new Setting(1, String.valueOf(Runtime.getRuntime().availableProcessors() - 1));
  static final Setting ALL_CORES = new Setting(Runtime.getRuntime().availableProcessors(), "");

  /** Narrow models start fast, and one more layer is a slowdown of a known size. */
  static String model(int layers) {
    return "synthetic:dense,width=64,layers=" + layers;
  }

  TestPlan plan(String model, String reference, int tokens, double detect, int budgetSeconds) {
    ComparisonPlan comparison =
        new ComparisonPlan(
            server(reference), reference, detect, List.of(Metric.DECODE), budgetSeconds);
    return new TestPlan(
        new TestIdentity("ComparisonBenchmark", "", FOLDER.resolve("trial"), ""),
        Settings.from(Map.of(Settings.OUTPUT, FOLDER.toString())),
        server(model),
        new WorkloadPlan(List.of(CONTEXT), tokens, 3, 1, 0, null, "{}", false, false),
        null,
        FencePlan.of(List.of(), cpus, ""),
        new Expectations(List.of(), null, null, null, comparison, null),
        null,
        false);
  }

  private LlamaPlan server(String model) {
    return new LlamaPlan(
        "",
        Binaries.DEFAULT_RELEASE,
        model,
        "",
        List.of("-t", String.valueOf(threads)),
        Map.of(),
        Duration.ofMinutes(1));
  }

  /** Pairs whole runs of the plan's two servers. */
  static ComparisonResult wholeRuns(TestPlan plan) {
    ServerPlan reference = plan.expectations().comparison().reference();
    return onBench(
        plan,
        bench ->
            pair(
                plan,
                () -> bench.start(plan.server(), "candidate.log"),
                () -> bench.start(reference, "reference.log")));
  }

  /** Pairs two kinds of client. Each start serves both, so that its luck favours neither. */
  static ComparisonResult wholeRunsOnOneServer(
      TestPlan plan, Clients candidate, Clients reference) {
    Deque<ServerHandle> started = new ArrayDeque<>();
    return onBench(
        plan,
        bench -> {
          Supplier<ServerHandle> shared =
              () -> {
                if (started.isEmpty()) {
                  started.addAll(Collections.nCopies(2, bench.start(plan.server(), "server.log")));
                }
                return started.remove();
              };
          return pair(
              plan, () -> candidate.apply(shared.get()), () -> reference.apply(shared.get()));
        });
  }

  private static ComparisonResult onBench(
      TestPlan plan, Function<ServerPool, ComparisonResult> job) {
    Disk.createFolder(plan.identity().folder());
    Progress progress = System.out::println;
    try (MachineLock lock = MachineLock.acquire(plan.identity().name(), progress);
        ServerPool bench = new ServerPool(plan, progress)) {
      return job.apply(bench);
    }
  }

  private static ComparisonResult pair(
      TestPlan plan, Supplier<ServerHandle> candidate, Supplier<ServerHandle> reference) {
    ComparisonPlan comparison = plan.expectations().comparison();
    return PairedComparison.run(
        new ComparisonSetup(
            candidate,
            reference,
            comparison.against(),
            plan.workload(),
            comparison.metrics(),
            Question.noSlower(comparison.detect()),
            comparison.budgetSeconds(),
            ComparisonSetup.Style.WHOLE_RUNS),
        Progress.SILENT);
  }
}
