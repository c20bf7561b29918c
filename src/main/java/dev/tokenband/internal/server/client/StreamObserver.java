package dev.tokenband.internal.server.client;

/** Hears a stream on the thread that stamps it, so it must return at once. */
@FunctionalInterface
public interface StreamObserver {
  StreamObserver NONE = (nanos, tokensSoFar) -> {};

  /** A chunk of real output arrived at that {@link System#nanoTime}. */
  void tokens(long nanos, int tokensSoFar);

  /** That many of the latest chunks were empty, since the server kept their text for the next. */
  default void heldBack(int chunks) {}

  /** The server reported how much of the prompt it has evaluated. */
  default void prefilled(int tokens, int total) {}

  /** The response is complete. */
  default void ended() {}
}
