package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Programs;

/** Refuses a comparison that would pass whatever the user has built. */
public record DistinctSidesCheck(ServerPlan server, ComparisonPlan plan) implements Check {
  private static final String NAME_IT =
      "Name the build under test, with binary in @LlamaServer or with -D" + Settings.BINARY + ".";

  @Override
  public void prepare(ServerPool servers) {
    Require.that(
        plan.naming() != ComparisonPlan.Naming.NOTHING,
        "The comparison names no reference, so the server would be compared with itself. Give it a release, binary, image, command, url, model, args or env.");
    if (!server.usesDefaultBuild() || plan.naming() == ComparisonPlan.Naming.SETTINGS) {
      return;
    }
    Require.that(
        plan.naming() != ComparisonPlan.Naming.OWN_BINARY
            || Programs.find("llama-server").isPresent(),
        "The reference is a build of your own, but the server under test would be Tokenband's default release. "
            + NAME_IT);
    Require.that(
        !server.differsOnlyInBuild(plan.reference())
            || !servers
                .prepare(server)
                .fingerprint()
                .equals(servers.prepare(plan.reference()).fingerprint()),
        "No build under test is named, and the default one equals the reference, "
            + plan.against()
            + ". "
            + NAME_IT);
  }
}
