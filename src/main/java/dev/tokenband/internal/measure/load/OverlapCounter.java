package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import java.time.Duration;

/** Counts the most requests that were ever decoding at once. */
final class OverlapCounter {
  private static final long END_MARGIN_NANOS = Duration.ofMillis(100).toNanos();

  private int now;
  private int peak;

  synchronized int peak() {
    return peak;
  }

  private synchronized void change(int by) {
    now += by;
    peak = Math.max(peak, now);
  }

  /**
   * Counts a request from its first token until shortly before its last. A queued request starts
   * just as another ends, and a thread that wakes late could make that look like an overlap.
   */
  StreamObserver watch(Request request) {
    StreamObserver observer = whileDecoding(request);
    if (request.tokens() == 0) {
      // With no token to show when the server takes it up, it counts from when it is sent.
      observer.tokens(System.nanoTime(), 0);
    }
    return observer;
  }

  private StreamObserver whileDecoding(Request request) {
    return new StreamObserver() {
      private boolean began;
      private boolean counted;
      private long firstNanos;

      @Override
      public void tokens(long nanos, int tokensSoFar) {
        int left = request.tokens() - tokensSoFar;
        if (!began) {
          began = true;
          counted = true;
          firstNanos = nanos;
          change(1);
        } else if (left <= request.tokens() / 5
            && (double) left * (nanos - firstNanos) <= (double) END_MARGIN_NANOS * tokensSoFar) {
          ended();
        }
      }

      @Override
      public void ended() {
        if (counted) {
          counted = false;
          change(-1);
        }
      }
    };
  }
}
