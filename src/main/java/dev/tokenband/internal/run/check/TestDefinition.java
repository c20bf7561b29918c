package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Progress;
import java.util.List;

/**
 * One test, validated as a whole: a server, its traffic, and the checks.
 *
 * @param measuresSeries whether the traffic is measured on the server under test
 */
public record TestDefinition(
    TestPlan plan, Traffic traffic, List<Check> checks, boolean measuresSeries) {
  public ServerPool openPool(Progress progress) {
    boolean savesContexts = Needs.ofAll(checks).restarts();
    return new ServerPool(
        plan, traffic.needs(savesContexts ? plan.file("contexts") : null), progress);
  }
}
