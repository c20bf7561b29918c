package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.core.stats.Standing;
import java.util.List;
import java.util.Optional;

/** What a failed comparison found, in a form that any other set-up can be tried for. */
public interface Symptom {
  /**
   * One start of a set-up.
   *
   * @param cost the logarithm of its cost over the reference's; for a fault, 1 if it shows and else
   *     0
   */
  record Reading(double cost, Setup setup) {}

  String subject();

  /** Empty for a fault, which has no figure. */
  Optional<Standing> standing();

  default Optional<Metric> metric() {
    return standing().map(worst -> worst.cell().metric());
  }

  /** That of the server under test. */
  Gap loss();

  /** The loss that the test cares about. */
  double limit();

  /** The figure of a set-up with that cost. */
  double figure(double cost);

  /** The comparison's own starts of that side. */
  default List<Reading> startsOf(Side side) {
    return List.of();
  }

  /** Whether those starts did the same work as {@link #read}, so that they can stand beside its. */
  default boolean repeatsTheComparison() {
    return false;
  }

  /**
   * Starts that server once. A failure of the reference is a {@link VoidException}.
   *
   * @throws TokenbandException if it gives no figure
   */
  Reading read(ServerPlan server);
}
