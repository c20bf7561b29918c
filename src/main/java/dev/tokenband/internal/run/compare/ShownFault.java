package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A symptom that one start either has or lacks, such as wrong answers.
 *
 * @param prepared is asked before each start, while no server is up
 */
record ShownFault(
    String subject,
    Function<ServerPlan, ServerHandle> starter,
    Supplier<Predicate<ServerHandle>> prepared)
    implements Symptom {
  @Override
  public Optional<Standing> standing() {
    return Optional.empty();
  }

  @Override
  public Gap loss() {
    return Gap.exactly(1);
  }

  @Override
  public double limit() {
    return 1;
  }

  @Override
  public double figure(double cost) {
    return cost;
  }

  @Override
  public Symptom.Reading read(ServerPlan server) {
    Predicate<ServerHandle> shows = prepared.get();
    try (ServerHandle handle = starter.apply(server)) {
      return new Symptom.Reading(shows.test(handle) ? 1 : 0, handle.server().setup());
    }
  }
}
