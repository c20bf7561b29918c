package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Times in a histogram, to three significant digits, so that memory does not grow with them. */
final class Latencies {
  private final Histogram nanos = new Histogram(3);

  void add(long durationNanos) {
    nanos.recordValue(Math.max(0, durationNanos));
  }

  long count() {
    return nanos.getTotalCount();
  }

  /** In milliseconds; a percentile with too few samples behind it is left out. */
  Map<String, Double> percentiles(Collection<Double> wanted) {
    Map<String, Double> kept = new LinkedHashMap<>();
    for (double percentile : wanted) {
      if (count() >= Samples.neededFor(percentile)) {
        long value = nanos.medianEquivalentValue(nanos.getValueAtPercentile(percentile));
        kept.put(Numbers.plain(percentile), value / 1e6);
      }
    }
    return kept;
  }
}
