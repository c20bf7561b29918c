package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about one cell: the one input of the band judge.
 *
 * @param count how many verified samples stand behind it
 * @param samples the verified samples; empty where only {@code percentiles} are kept
 * @param percentiles keyed like "50" and "99.9", where there are too many samples to keep
 * @param withheld why the cell cannot be judged, or null
 * @param caveat what a verdict on it must mention, such as a count that rests on usage alone
 * @param ceiling the most that the hardware can do, where that was derived
 * @param attainment the counts behind a goodput
 */
public record Series(
    Cell cell,
    long count,
    List<Double> samples,
    Map<String, Double> percentiles,
    @Nullable String withheld,
    @Nullable String caveat,
    @Nullable Double ceiling,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Attainment attainment) {

  public static Series of(Cell cell, List<Double> samples) {
    return new Series(cell, samples.size(), List.copyOf(samples), Map.of(), null, null, null, null);
  }

  public static Series summarized(Cell cell, long count, Map<String, Double> percentiles) {
    return new Series(cell, count, List.of(), percentiles, null, null, null, null);
  }

  public static Series withheld(Cell cell, String why) {
    return new Series(cell, 0, List.of(), Map.of(), why, null, null, null);
  }

  public Series withCaveat(@Nullable String text) {
    return new Series(cell, count, samples, percentiles, withheld, text, ceiling, attainment);
  }

  public Series withCeiling(@Nullable Double limit) {
    return new Series(cell, count, samples, percentiles, withheld, caveat, limit, attainment);
  }

  public Series with(Attainment counts) {
    return new Series(cell, count, samples, percentiles, withheld, caveat, ceiling, counts);
  }

  public OptionalDouble median() {
    return percentile(50);
  }

  /** Empty when the cell is withheld, or when that percentile was not kept. */
  public OptionalDouble percentile(double percentile) {
    if (withheld != null) {
      return OptionalDouble.empty();
    }
    if (!samples.isEmpty()) {
      return OptionalDouble.of(Samples.percentile(samples, percentile));
    }
    Double kept = percentiles.get(Numbers.plain(percentile));
    return kept == null ? OptionalDouble.empty() : OptionalDouble.of(kept);
  }
}
