package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Script;
import java.time.Duration;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.apache.commons.statistics.distribution.GammaDistribution;

/** Gamma gaps, stretched so that the window holds exactly the rate's number of arrivals. */
final class SeededSchedule implements ArrivalSchedule {
  private static final int WINDOWS_PER_LEAD_IN = 5;

  private final TimeWindow counted;
  private final PrimitiveIterator.OfLong[] parts;
  private int part;

  SeededSchedule(double rate, Duration window, double burstiness, int sample) {
    long lead = window.toNanos() / WINDOWS_PER_LEAD_IN;
    counted = new TimeWindow(lead, lead + window.toNanos());
    parts =
        new PrimitiveIterator.OfLong[] {
          times(new TimeWindow(0, lead), rate, burstiness, 3L * sample),
          times(counted, rate, burstiness, 3L * sample + 1),
          times(
              new TimeWindow(counted.end(), counted.end() + lead),
              rate,
              burstiness,
              3L * sample + 2)
        };
  }

  /** It draws the gaps twice, first for their sum, so that none has to be kept. */
  private static PrimitiveIterator.OfLong times(
      TimeWindow span, double rate, double burstiness, long seed) {
    long count = Math.round(rate * span.nanos() / 1e9);
    double total = gaps(burstiness, seed).limit(count).sum();
    PrimitiveIterator.OfDouble gaps = gaps(burstiness, seed).iterator();
    double[] sum = {0};
    return LongStream.range(0, count)
        .map(
            i -> {
              sum[0] += gaps.nextDouble();
              return span.start()
                  + Math.max(1, Math.min(span.nanos(), Math.round(sum[0] / total * span.nanos())));
            })
        .iterator();
  }

  private static DoubleStream gaps(double burstiness, long seed) {
    return Double.isInfinite(burstiness)
        ? DoubleStream.generate(() -> 1)
        : GammaDistribution.of(burstiness, 1)
            .createSampler(new SplittableRandom(seed)::nextLong)
            .samples();
  }

  @Override
  public TimeWindow counted() {
    return counted;
  }

  @Override
  public boolean hasNext() {
    while (part < parts.length && !parts[part].hasNext()) {
      part++;
    }
    return part < parts.length;
  }

  @Override
  public long next(Script script) {
    return parts[part].nextLong();
  }
}
