package dev.tokenband.internal.support.http;

/** Receives a stream's events on the thread that times them, so it must return at once. */
@FunctionalInterface
public interface EventListener {
  /**
   * One event's data. The array is reused for the next event.
   *
   * @param arrivalNanos when the read that completed the event returned
   */
  void event(long arrivalNanos, byte[] data, int offset, int length);

  /** The request was written, starting at that {@link System#nanoTime}. */
  default void sent(long nanos) {}
}
