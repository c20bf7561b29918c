package dev.tokenband.internal.measure.metric;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Turn;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The values of one metric, from one sample or pooled over several. */
public final class Distribution {
  private static final int MOST_KEPT = 4096;
  private static final double HISTOGRAM_UNITS = 1e6;

  private final boolean listed;
  private final List<Double> values = new ArrayList<>();
  private @Nullable Histogram histogram;
  private long count;
  private double sum;
  private boolean averaged;
  private @Nullable String caveat;
  private CacheUse cacheUse = CacheUse.NONE;
  private @Nullable List<Turn> turns;
  private @Nullable String whyEmpty;

  private Distribution(boolean listed) {
    this.listed = listed;
  }

  /** For one value a request. The receipt lists them, unless there are too many to keep. */
  static Distribution listed() {
    return new Distribution(true);
  }

  /**
   * For any number of values. The receipt keeps percentiles, and many values move into a histogram
   * of three significant digits, so that memory stays constant.
   */
  static Distribution summarized() {
    return new Distribution(false);
  }

  /** No values, for a reason that a verdict must give. */
  static Distribution absent(String why) {
    Distribution none = listed();
    none.whyEmpty = why;
    return none;
  }

  static Distribution of(double value) {
    Distribution one = listed();
    one.add(value);
    return one;
  }

  /** For a figure that a server's start has only once. The receipt keeps the mean of its parts. */
  static Distribution partOfOne(double value) {
    Distribution part = of(value);
    part.averaged = true;
    return part;
  }

  /** Pools the distributions of one metric. */
  public static Distribution pooled(List<Distribution> parts) {
    Distribution all = new Distribution(parts.stream().allMatch(part -> part.listed));
    for (Distribution part : parts) {
      part.values.forEach(all::add);
      all.averaged |= part.averaged;
      if (part.histogram != null) {
        all.spill().add(part.histogram);
        all.count += part.count;
        all.sum += part.sum;
      }
      all.caveat = all.caveat == null ? part.caveat : all.caveat;
      all.whyEmpty = all.whyEmpty == null ? part.whyEmpty : all.whyEmpty;
      all.cacheUse = all.cacheUse.plus(part.cacheUse);
    }
    return all;
  }

  void add(double value) {
    count++;
    sum += value;
    values.add(value);
    if (histogram != null || values.size() > MOST_KEPT) {
      spill();
    }
  }

  private Histogram spill() {
    if (histogram == null) {
      histogram = new Histogram(3);
    }
    for (double value : values) {
      histogram.recordValue(Math.max(0, Math.round(value * HISTOGRAM_UNITS)));
    }
    values.clear();
    return histogram;
  }

  /** Adds something that a verdict on these values must mention. */
  public Distribution withCaveat(@Nullable String text) {
    if (text != null) {
      caveat = caveat == null ? text : caveat + "; " + text;
    }
    return this;
  }

  Distribution with(CacheUse use) {
    cacheUse = use;
    return this;
  }

  /** What the prompt cache did for the requests behind these values. */
  public CacheUse cacheUse() {
    return cacheUse;
  }

  Distribution withTurns(List<Turn> byTurn) {
    turns = byTurn;
    return this;
  }

  /** The turns of the chats behind one sample's values, if there were any. */
  public @Nullable List<Turn> turns() {
    return turns;
  }

  public long count() {
    return count;
  }

  public Optional<String> whyEmpty() {
    return Optional.ofNullable(whyEmpty);
  }

  public double mean() {
    return sum / count;
  }

  public double percentile(double percentile) {
    return histogram == null
        ? Samples.percentile(values, percentile)
        : histogram.medianEquivalentValue(histogram.getValueAtPercentile(percentile))
            / HISTOGRAM_UNITS;
  }

  /** Those of the wanted percentiles that enough values support, keyed like "99.9". */
  public Map<String, Double> percentiles(Collection<Double> wanted) {
    Map<String, Double> kept = new LinkedHashMap<>();
    for (double percentile : wanted) {
      if (count >= Samples.neededFor(percentile)) {
        kept.put(Numbers.plain(percentile), percentile(percentile));
      }
    }
    return kept;
  }

  public Series toSeries(Cell cell, Collection<Double> percentiles) {
    if (count == 0) {
      return Series.withheld(
          cell,
          requireNonNullElse(
              whyEmpty,
              "no request gave a sample of it; raise windowSeconds or the answers' length"));
    }
    if (averaged) {
      return Series.of(cell, List.of(Math.max(0, mean()))).withCaveat(caveat);
    }
    String evaluatedAgain =
        cacheUse.counts() + " tokens that the server had seen were evaluated again";
    return (listed && histogram == null
            ? Series.of(cell, values)
            : Series.summarized(cell, count, percentiles(percentiles)))
        .withCaveat(
            cacheUse.seen() == 0 ? caveat : evaluatedAgain + (caveat == null ? "" : "; " + caveat));
  }
}
