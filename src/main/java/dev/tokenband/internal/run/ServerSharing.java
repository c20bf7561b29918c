package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.server.launch.ServerNeeds;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How a test shares its server with others.
 *
 * @param group the same object for all tests that may use one start
 * @param needs those of the largest of them
 * @param folder where the whole log of each start goes
 */
public record ServerSharing(Object group, ServerNeeds needs, Path folder) {

  /** Stops the group's server if it is up. One that has crashed since its last test is an error. */
  public static void end(Object group) {
    MachineTurn.endSharing(group);
  }

  /** Tests with equal keys can use the same running server. */
  List<Object> keyOf(TestPlan plan) {
    // Embeddings need server flags of their own.
    Optional<?> embeddings = Optional.ofNullable(plan.workload().embeddings());
    return List.of(group, needs, plan.server(), plan.fences(), embeddings);
  }
}
