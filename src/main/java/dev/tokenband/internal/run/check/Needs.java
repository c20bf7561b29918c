package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.Band;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a check asks of the runner.
 *
 * @param series whether the test's traffic must be measured on the server under test
 * @param freshServer whether it cannot use a server that other tests have used
 * @param restarts whether it starts servers again and again, so that saving their contexts pays
 * @param bands those that it will judge, so that samples on both sides of an edge can be repeated
 */
public record Needs(boolean series, boolean freshServer, boolean restarts, List<Band> bands) {
  public static final Needs NOTHING = new Needs(false, false, false, List.of());
  public static final Needs SERIES = new Needs(true, false, false, List.of());
  public static final Needs OWN_STARTS = new Needs(false, true, true, List.of());

  public static Needs ofAll(List<Check> checks) {
    return checks.stream().map(Check::needs).reduce(NOTHING, Needs::and);
  }

  public Needs and(Needs other) {
    return new Needs(
        series || other.series,
        freshServer || other.freshServer,
        restarts || other.restarts,
        Stream.concat(bands.stream(), other.bands.stream()).toList());
  }
}
