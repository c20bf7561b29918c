package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.support.Hashes;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;

/** Earlier measurements of a test count only while these are the same. */
public final class MeasuringConditions {
  private MeasuringConditions() {}

  /** As text that may hold secrets, so store only its hash. */
  public static String of(CheckContext test, ServerPlan server) {
    TestPlan plan = test.plan();
    Path corpus = plan.workload().corpus();
    Machine machine = test.receipt().machine();
    return List.of(
            server,
            test.servers().prepare(server).fingerprint(),
            Machines.hostName(),
            machine.kind(),
            machine.os(),
            plan.workload(),
            test.traffic().keyParts(),
            corpus == null ? "" : Hashes.sha256(corpus),
            new TreeSet<>(plan.fences().required()),
            plan.fences().cpus(),
            plan.fences().memoryBytes())
        .toString();
  }
}
