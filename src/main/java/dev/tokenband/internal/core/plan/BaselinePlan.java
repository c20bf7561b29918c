package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.nio.file.Path;
import java.util.List;

/**
 * A band recorded earlier.
 *
 * @param tolerance NaN for the recorded prediction interval
 * @param everyFigure whether it covers whatever figures there are, as for a check-up
 */
public record BaselinePlan(Path file, double tolerance, List<Metric> metrics, boolean everyFigure) {
  public BaselinePlan(Path file, double tolerance, List<Metric> metrics) {
    this(file, tolerance, metrics, false);
  }

  public static BaselinePlan ofEveryFigure(Path file, double tolerance) {
    return new BaselinePlan(file, tolerance, List.of(Metric.values()), true);
  }

  /**
   * The chance that an unchanged figure lies in its band. Only one side of a band fails a test, so
   * * that many figures of a check-up then share 1 false alarm in 100.
   */
  public double coverage(int figures) {
    return everyFigure ? 1 - 2 * 0.01 / figures : 0.99;
  }

  public BaselinePlan {
    Require.that(
        Double.isNaN(tolerance) || (tolerance > 0 && tolerance < 1),
        "@ExpectBaseline tolerance is "
            + Numbers.plain(tolerance)
            + ". Give a fraction between 0 and 1, such as 0.1 for 10%.");
    Require.metrics("@ExpectBaseline", metrics);
  }
}
