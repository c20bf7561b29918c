package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Notices a server that falls further and further behind its arrivals. */
final class Backlog {
  private static final int PARTS = 5;
  private static final double NOTABLE_SHARE = 0.1;

  private final TimeWindow counted;
  // The shortest wait in each part of the window. A burst lengthens some waits, but not all.
  private final double[] shortestMs = new double[PARTS];
  private long requests;
  private long timedOut;

  Backlog(TimeWindow counted) {
    this.counted = counted;
    Arrays.fill(shortestMs, Double.NaN);
  }

  /** Takes a request that was due inside the window. */
  void add(long dueNanos, double waitedMs, boolean gaveUp) {
    int part = (int) ((dueNanos - counted.start() - 1) * PARTS / counted.nanos());
    shortestMs[part] = shortestMs[part] < waitedMs ? shortestMs[part] : waitedMs;
    requests++;
    timedOut += gaveUp ? 1 : 0;
  }

  @Nullable String overload() {
    if (timedOut > 1 && timedOut > NOTABLE_SHARE * requests) {
      return timedOut + " requests of a window timed out";
    }
    double first = shortestMs[0];
    double middle = shortestMs[PARTS / 2];
    double last = shortestMs[PARTS - 1];
    double notableMs = NOTABLE_SHARE * counted.nanos() / 1e6;
    // Longer prompts lengthen the wait too, but a wait that ends before the next arrival is no
    // queue.
    boolean overlaps = last > counted.nanos() / 1e6 / requests;
    return overlaps
            && last - first > notableMs
            && Math.min(middle - first, last - middle) > notableMs / 4
        ? "the shortest wait for a first token grew from %s to %s ms"
            .formatted(Math.round(first), Math.round(last))
        : null;
  }
}
