package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.nio.file.Path;

/**
 * The values that describe one test.
 *
 * @param secrets those of every server that the test may start
 */
public record TestPlan(
    TestIdentity identity,
    Settings settings,
    ServerPlan server,
    WorkloadPlan workload,
    Work work,
    FencePlan fences,
    Expectations expectations,
    Secrets secrets) {

  /** A file in the test's folder. */
  public Path file(String name) {
    return identity.folder().resolve(name);
  }
}
