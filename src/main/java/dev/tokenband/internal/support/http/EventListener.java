package dev.tokenband.internal.support.http;

/** Receives a stream's events on the thread that times them, so it must return at once. */
@FunctionalInterface
public interface EventListener {
  /**
   * One event's data. The array is reused for the next event.
   *
   * @param arrivalNanos when the read that completed the event returned
   * @throws ErrorEventException if the event reports an error
   */
  void event(long arrivalNanos, byte[] data, int offset, int length);
}
