package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Set;

/** The checks that plans share. */
public final class Require {
  private Require() {}

  public static void that(boolean condition, String causeAndFix) {
    if (!condition) {
      throw new TokenbandException(causeAndFix);
    }
  }

  public static void atLeast(String what, int value, int least) {
    that(value >= least, what + " is " + value + ". Give " + least + " or more.");
  }

  public static void distinctAndPositive(String what, List<Integer> values) {
    that(!values.isEmpty(), what + " is empty. Give at least one value.");
    values.forEach(value -> atLeast(what, value, 1));
    that(
        Set.copyOf(values).size() == values.size(),
        what + " repeats a value in " + values + ". Give each one once.");
  }

  public static void metrics(String what, List<Metric> metrics) {
    that(
        !metrics.isEmpty(),
        what + " has no metrics. Name at least one, or leave the attribute out.");
    that(
        Set.copyOf(metrics).size() == metrics.size(),
        what + " repeats a metric. Give each one once.");
  }
}
