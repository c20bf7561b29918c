package dev.tokenband.internal.run.compare;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;

/** Compares the server under test with a reference, on starts of its own. */
public final class ComparisonCheck implements Check {
  private final ComparisonPlan plan;
  private final List<FenceReport> fences = new ArrayList<>();
  private List<Verdict> verdicts = List.of();

  public ComparisonCheck(ComparisonPlan plan) {
    this.plan = plan;
  }

  public ComparisonPlan plan() {
    return plan;
  }

  @Override
  public boolean startsServers() {
    return true;
  }

  @Override
  public void prepare(ServerPool servers) {
    servers.prepareRespelled(plan.reference(), plan.referenceWorkload());
  }

  @Override
  public Findings measure(CheckContext test) {
    // A third server would take memory and cores from the two.
    test.stopServer();
    ServerPool servers = test.servers();
    ComparisonSetup setup =
        new ComparisonSetup(
            () -> start(servers, servers.prepare(test.server()), "comparison-server.log"),
            () -> startReference(servers),
            plan.against(),
            test.traffic().asFixedWork().experimentsFor(plan.questions().keySet()),
            plan.questions(),
            plan.budgetSeconds(),
            shareAnAddress(test.server(), plan.reference()),
            isGreedy(test.plan().workload())
                && test.plan().workload().equals(plan.referenceWorkload()),
            test.plan().identity().folder());
    ComparisonResult result = PairedComparison.run(setup, test.progress(), cell -> false);
    verdicts = result.verdicts();
    Disk.replace(
        test.plan().file(PairRow.FILE_NAME),
        PairRow.of(result).stream().map(row -> Json.line(row) + "\n").collect(joining()));
    return Findings.of(result.comparison(), result.warnings(), fences);
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    return Findings.of(verdicts);
  }

  private ServerHandle startReference(ServerPool servers) {
    try {
      return start(
          servers,
          servers.prepareRespelled(plan.reference(), plan.referenceWorkload()),
          "comparison-reference.log");
    } catch (TokenbandException e) {
      throw new TokenbandException(
          "The reference, " + plan.against() + ", did not start. " + e.getMessage(), e);
    }
  }

  private ServerHandle start(ServerPool servers, ServerLauncher launcher, String log) {
    ServerHandle handle = servers.start(launcher, log);
    if (handle.server().process().isPresent()) {
      fences.add(handle.server().fences());
    }
    return handle;
  }

  private static boolean isGreedy(WorkloadPlan workload) {
    return workload.requestFields().path("temperature").asDouble(0) == 0;
  }

  /** The second of two such servers would take the first one's answers for its own. */
  private static boolean shareAnAddress(ServerPlan one, ServerPlan other) {
    return one instanceof OpenAiPlan a
        && other instanceof OpenAiPlan b
        && !a.command().isEmpty()
        && !a.url().isEmpty()
        && a.url().equals(b.url());
  }
}
