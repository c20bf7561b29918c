package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.nio.file.Path;
import java.util.List;

/** A band recorded earlier. A {@code tolerance} of NaN means the recorded prediction interval. */
public record BaselinePlan(Path file, double tolerance, List<Metric> metrics) {
  public BaselinePlan {
    Require.that(
        Double.isNaN(tolerance) || (tolerance > 0 && tolerance < 1),
        "@ExpectBaseline tolerance is "
            + Numbers.plain(tolerance)
            + ". Give a fraction between 0 and 1, such as 0.1 for 10%.");
    Require.metrics("@ExpectBaseline", metrics);
  }
}
