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
  private final PrimitiveIterator.OfLong arrivals;

  SeededSchedule(double rate, Duration window, double burstiness, int sample) {
    long lead = window.toNanos() / WINDOWS_PER_LEAD_IN;
    counted = new TimeWindow(lead, lead + window.toNanos());
    TimeWindow after = new TimeWindow(counted.end(), counted.end() + lead);
    LongStream leadIn = times(new TimeWindow(0, lead), rate, burstiness, 3L * sample);
    LongStream inside = times(counted, rate, burstiness, 3L * sample + 1);
    LongStream leadOut = times(after, rate, burstiness, 3L * sample + 2);
    arrivals = LongStream.concat(LongStream.concat(leadIn, inside), leadOut).iterator();
  }

  /** It draws the gaps twice, first for their sum, so that none has to be kept. */
  private static LongStream times(TimeWindow span, double rate, double burstiness, long seed) {
    long count = Math.round(rate * span.nanos() / 1e9);
    double total = gaps(burstiness, seed).limit(count).sum();
    double[] sum = {0};
    return gaps(burstiness, seed)
        .limit(count)
        .mapToLong(
            gap -> {
              sum[0] += gap;
              return span.start()
                  + Math.max(1, Math.min(span.nanos(), Math.round(sum[0] / total * span.nanos())));
            });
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
    return arrivals.hasNext();
  }

  @Override
  public long next(Script script) {
    return arrivals.nextLong();
  }
}
