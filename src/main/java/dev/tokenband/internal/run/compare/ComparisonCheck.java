package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.server.ServerPool;
import java.util.List;

/** Compares the server under test with a reference, on starts of its own. */
public final class ComparisonCheck implements Check {
  private final ComparisonPlan plan;
  private final ComparisonRun run;
  private List<Verdict> verdicts = List.of();

  public ComparisonCheck(ComparisonPlan plan) {
    this.plan = plan;
    run = new ComparisonRun(plan);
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
    run.prepare(servers);
  }

  @Override
  public Findings measure(CheckContext test) {
    List<Experiment> experiments =
        test.traffic().asFixedWork().experimentsFor(plan.questions().keySet());
    ComparisonResult result =
        run.compare(test, experiments, ComparisonSetup.perCell(experiments, plan.questions()));
    verdicts = result.verdicts();
    return Findings.of(result.comparison(), result.warnings(), run.fences());
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    return Findings.of(verdicts);
  }
}
