package dev.tokenband.internal.run.compare;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs one test's comparison on servers of its own, and writes its pairs beside the receipt. */
public final class ComparisonRun {
  private final ComparisonPlan plan;
  private final List<FenceReport> fences = new ArrayList<>();

  public ComparisonRun(ComparisonPlan plan) {
    this.plan = plan;
  }

  /** Installs the reference, and refuses it if it cannot work. */
  public ServerLauncher prepare(ServerPool servers) {
    return servers.prepareRespelled(plan.reference(), plan.referenceWorkload());
  }

  public ComparisonResult compare(
      CheckContext test, List<Experiment> experiments, Map<Cell, Question> questions) {
    // A third server would take memory and cores from the two.
    test.stopServer();
    ServerPool servers = test.servers();
    WorkloadPlan workload = test.plan().workload();
    ComparisonSetup setup =
        new ComparisonSetup(
            () -> start(servers, servers.prepare(test.server()), "comparison-server.log"),
            () -> startReference(servers),
            plan.against(),
            experiments,
            questions,
            plan.budgetSeconds(),
            test.server().collidesWith(plan.reference()),
            isGreedy(workload) && workload.equals(plan.referenceWorkload()),
            test.plan().identity().folder());
    ComparisonResult result = PairedComparison.run(setup, test.progress(), cell -> false);
    Disk.replace(
        test.plan().file(PairRow.FILE_NAME),
        PairRow.of(result).stream().map(row -> Json.line(row) + "\n").collect(joining()));
    return result;
  }

  /** The fences around every server that it has started. */
  public List<FenceReport> fences() {
    return List.copyOf(fences);
  }

  public ServerHandle startReference(ServerPool servers) {
    try {
      return start(servers, prepare(servers), "comparison-reference.log");
    } catch (TokenbandException e) {
      throw new TokenbandException(
          "The reference, " + plan.against() + ", did not start. " + e.getMessage(), e);
    }
  }

  private ServerHandle start(ServerPool servers, ServerLauncher launcher, String log) {
    ServerHandle handle = servers.start(launcher, log);
    if (!handle.server().attached()) {
      fences.add(handle.server().fences());
    }
    return handle;
  }

  private static boolean isGreedy(WorkloadPlan workload) {
    return workload.requestFields().path("temperature").asDouble(0) == 0;
  }
}
