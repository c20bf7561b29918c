package dev.tokenband.internal.measure.metric;

import java.util.Arrays;

/** When the chunks of one response arrived, and how many tokens there were after each. */
public final class ChunkTimes {
  private long[] nanos = new long[128];
  private int[] tokens = new int[nanos.length];
  private int size;

  public void add(long at, int tokensSoFar) {
    if (size == nanos.length) {
      nanos = Arrays.copyOf(nanos, 2 * size);
      tokens = Arrays.copyOf(tokens, 2 * size);
    }
    nanos[size] = at;
    tokens[size++] = tokensSoFar;
  }

  public void dropLast(int chunks) {
    size -= chunks;
  }

  public int size() {
    return size;
  }

  public long nanosAt(int chunk) {
    return nanos[chunk];
  }

  public int tokensAt(int chunk) {
    return tokens[chunk];
  }

  /** There must be two chunks or more. */
  long meanGapNanos() {
    return (nanos[size - 1] - nanos[0]) / (size - 1);
  }

  ChunkTimes on(SampleClock clock) {
    ChunkTimes converted = new ChunkTimes();
    for (int i = 0; i < size; i++) {
      converted.add(clock.at(nanos[i]), tokens[i]);
    }
    return converted;
  }
}
