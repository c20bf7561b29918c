package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import java.time.Duration;
import java.util.Arrays;

/** When one request's chunks arrived. Only its stream's thread writes to it. */
final class ChunkTimes implements StreamObserver {
  private static final long END_MARGIN_NANOS = Duration.ofMillis(100).toNanos();

  private final Overlap overlap;
  private final int asked;
  private long[] nanos;
  private int[] tokens;
  private int size;
  private boolean overlapping;

  ChunkTimes(Request ask, Overlap overlap) {
    this.overlap = overlap;
    asked = ask.tokens();
    nanos = new long[Math.min(ask.tokens(), 4096)];
    tokens = new int[nanos.length];
  }

  @Override
  public void tokens(long at, int tokensSoFar) {
    if (size == 0) {
      overlapping = true;
      overlap.enter();
    } else if (nearsItsEnd(at, tokensSoFar)) {
      end();
    }
    if (size == nanos.length) {
      nanos = Arrays.copyOf(nanos, 2 * size);
      tokens = Arrays.copyOf(tokens, 2 * size);
    }
    nanos[size] = at;
    tokens[size++] = tokensSoFar;
  }

  /** A queued request starts as another ends, and a late thread could make that look like both. */
  private boolean nearsItsEnd(long at, int tokensSoFar) {
    int left = asked - tokensSoFar;
    return left <= asked / 5
        && (double) left * (at - nanos[0]) <= (double) END_MARGIN_NANOS * tokensSoFar;
  }

  void end() {
    if (overlapping) {
      overlapping = false;
      overlap.leave();
    }
  }

  int size() {
    return size;
  }

  long nanosAt(int chunk) {
    return nanos[chunk];
  }

  int tokensAt(int chunk) {
    return tokens[chunk];
  }

  /** The most streams that were ever decoding at once. */
  static final class Overlap {
    private int now;
    private int peak;

    synchronized void enter() {
      peak = Math.max(peak, ++now);
    }

    synchronized void leave() {
      now--;
    }

    synchronized int peak() {
      return peak;
    }
  }
}
