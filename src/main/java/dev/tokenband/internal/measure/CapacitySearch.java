package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.measure.load.ScheduledArrivals;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Brackets the highest rate that meets an SLO. It doubles or halves the rate until one holds and
 * one does not, then bisects on each side of the rates that were too close to tell.
 */
public final class CapacitySearch {
  private static final double RESOLUTION = 1.1;
  private static final int MOST_RATES = 14;

  private final NavigableMap<Double, ShareRule.Standing> tried = new TreeMap<>();

  /** It goes no lower than {@code lowest}. */
  public CapacitySearch(double start, double lowest, DoubleFunction<ShareRule.Standing> probe) {
    for (double rate = start;
        !Double.isNaN(rate) && tried.size() < MOST_RATES;
        rate = next(lowest)) {
      tried.put(rate, probe.apply(rate));
    }
  }

  /** The lowest rate that was shown to miss, or infinity. */
  public double missed() {
    return ratesThat(ShareRule.Standing.MISSED).min().orElse(Double.POSITIVE_INFINITY);
  }

  /** The highest rate below {@link #missed} that was shown to hold, or 0. */
  public double held() {
    return ratesThat(ShareRule.Standing.HELD).filter(rate -> rate < missed()).max().orElse(0);
  }

  private DoubleStream ratesThat(ShareRule.Standing standing) {
    return tried.entrySet().stream()
        .filter(rate -> rate.getValue() == standing)
        .mapToDouble(Map.Entry::getKey);
  }

  /** NaN when the search is over. */
  private double next(double lowest) {
    double held = held();
    double missed = missed();
    if (held == 0 && tried.firstKey() / 2 >= lowest) {
      return ScheduledArrivals.rounded(tried.firstKey() / 2);
    }
    if (Double.isInfinite(missed) && tried.lastKey() * 2 <= ScheduledArrivals.HIGHEST_RATE) {
      return ScheduledArrivals.rounded(tried.lastKey() * 2);
    }
    double stepUp = held == 0 ? 1 : requireNonNullElse(tried.higherKey(held), held) / held;
    double stepDown =
        Double.isInfinite(missed) ? 1 : missed / requireNonNullElse(tried.lowerKey(missed), missed);
    if (Math.max(stepUp, stepDown) <= RESOLUTION) {
      return Double.NaN;
    }
    return ScheduledArrivals.rounded(
        stepUp >= stepDown ? held * Math.sqrt(stepUp) : missed / Math.sqrt(stepDown));
  }

  /** A capacity of 0 must be shown too: the lowest rate has to have missed. */
  Series toSeries(Cell cell) {
    if (held() == 0 && missed() > tried.firstKey()) {
      return Series.withheld(
          cell,
          "no rate was shown to meet the SLO, and the lowest was too close to tell. Raise windowSeconds");
    }
    return Series.of(cell, List.of(held()))
        .withCaveat(
            Double.isInfinite(missed())
                ? "no rate up to "
                    + Numbers.plain(tried.lastKey())
                    + " was shown to miss, so the capacity may be higher"
                : "the lowest rate that missed is " + Numbers.plain(missed()) + " requests/s");
  }
}
