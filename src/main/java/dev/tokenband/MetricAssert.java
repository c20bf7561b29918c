package dev.tokenband;

import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Series;
import java.util.List;
import org.apiguardian.api.API;
import org.assertj.core.api.AbstractDoubleAssert;

/**
 * Assertions on one verified figure. Its comparisons fail in the words of {@link ExpectBand}; all
 * other assertions on a double work too.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
public final class MetricAssert extends AbstractDoubleAssert<MetricAssert> {
  private static final double NONE = Double.NaN;

  private final Series series;
  private final double percentile;

  MetricAssert(Series series, double percentile) {
    super(Double.valueOf(series.percentile(percentile).orElseThrow()), MetricAssert.class);
    this.series = series;
    this.percentile = percentile;
  }

  /** At 40 tok/s, {@code isBetween(31, 59)} passes and {@code isBetween(45, 59)} fails. */
  public MetricAssert isBetween(double min, double max) {
    return isBetween(min, max, NONE, NONE);
  }

  @Override
  public MetricAssert isBetween(Double min, Double max) {
    return isBetween(min.doubleValue(), max.doubleValue());
  }

  /**
   * All five zones. With {@code isBetween(31, 59, 15, 127.8)}, 40 tok/s passes, 24 and 70 fail, and
   * 130 is {@code VOID}.
   */
  public MetricAssert isBetween(double min, double max, double floor, double ceiling) {
    Band band = new Band(series.cell().metric(), percentile, 0, 0, floor, min, max, ceiling, true);
    Misses.raise(List.of(BandJudge.judge(band, series)));
    return this;
  }

  /** At 40 tok/s, 20 passes and 40 fails. */
  @Override
  public MetricAssert isGreaterThan(double other) {
    isGreaterThanOrEqualTo(other);
    return super.isGreaterThan(other);
  }

  /** At 40 tok/s, 40 passes and 45 fails. */
  @Override
  public MetricAssert isGreaterThanOrEqualTo(double other) {
    return isBetween(Math.max(0, other), NONE);
  }

  /** At 80 ms, 100 passes and 80 fails. */
  @Override
  public MetricAssert isLessThan(double other) {
    isLessThanOrEqualTo(other);
    return super.isLessThan(other);
  }

  /** At 80 ms, 80 passes and 60 fails. */
  @Override
  public MetricAssert isLessThanOrEqualTo(double other) {
    return isBetween(NONE, other);
  }
}
