package dev.tokenband.internal.measure.metric;

/**
 * The clock that a sample is timed on. In a time-sliced comparison, each server has one that stands
 * still while that server is frozen. It never runs faster than real time.
 */
@FunctionalInterface
public interface SampleClock {
  SampleClock REAL = nanoTime -> nanoTime;

  /** What this clock read at that {@link System#nanoTime}. */
  long at(long nanoTime);

  default long now() {
    return at(System.nanoTime());
  }
}
