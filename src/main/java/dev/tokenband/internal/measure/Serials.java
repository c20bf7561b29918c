package dev.tokenband.internal.measure;

/**
 * Numbers the prompts of one experiment. Experiments with different {@code first} numbers below a
 * common {@code step} never share one.
 */
public final class Serials {
  private final int first;
  private final int step;
  private int taken;
  private int spares;

  public Serials(int first, int step) {
    this.first = first;
    this.step = step;
  }

  public int next() {
    return first + step * taken++;
  }

  /** Counts down, so that a sample that is taken again does not shift the prompts of the others. */
  public int spare() {
    return first - step * ++spares;
  }
}
