package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.measure.metric.SampleClock;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** A clock that runs only while one server is thawed. */
final class SlicedClock implements SampleClock {
  /** From the real time at which each slice began. */
  private final TreeMap<Long, Slice> slices = new TreeMap<>();

  private long elapsed;

  private record Slice(long clockAtStart, long nanos) {}

  /**
   * {@code thaw} wakes the server and returns the real time at which it did. It runs under this
   * clock's lock, so that no chunk of the new slice is read on the clock before the slice is known.
   */
  synchronized void start(LongSupplier thaw) {
    slices.put(thaw.getAsLong(), new Slice(elapsed, Long.MAX_VALUE));
  }

  synchronized void stop(long frozenAt) {
    long nanos = frozenAt - slices.lastKey();
    slices.put(slices.lastKey(), new Slice(elapsed, nanos));
    elapsed += nanos;
  }

  /** A moment between two slices reads as the end of the earlier one. */
  @Override
  public synchronized long at(long nanoTime) {
    Map.Entry<Long, Slice> latest = slices.floorEntry(nanoTime);
    return latest == null
        ? 0
        : latest.getValue().clockAtStart()
            + Math.min(nanoTime - latest.getKey(), latest.getValue().nanos());
  }
}
