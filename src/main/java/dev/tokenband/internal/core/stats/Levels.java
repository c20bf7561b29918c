package dev.tokenband.internal.core.stats;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/**
 * The cost of several set-ups, from one figure for each start. All share one estimate of how starts
 * scatter, so that a single start of a new set-up can say something.
 */
public final class Levels<V> {
  private final Map<V, Level> levels = new HashMap<>();
  private double squares;
  private int freedom;

  private static final class Level {
    int starts;
    double mean;
    double squares;
    boolean outdated;
  }

  /** The first start after {@link #outdate} takes the place of that set-up's earlier ones. */
  public void add(V setup, double cost) {
    Level level =
        requireNonNull(
            levels.compute(setup, (key, old) -> old == null || old.outdated ? new Level() : old));
    double before = cost - level.mean;
    level.mean += before / ++level.starts;
    double square = before * (cost - level.mean);
    level.squares += square;
    squares += square;
    freedom += level.starts > 1 ? 1 : 0;
  }

  /** For when the machine may have changed its speed. The old starts still show the scatter. */
  public void outdate() {
    levels.values().forEach(level -> level.outdated = true);
  }

  public boolean has(V setup) {
    return levels.containsKey(setup);
  }

  /** Without outdated ones. */
  public int starts(V setup) {
    Level level = levels.get(setup);
    return level == null || level.outdated ? 0 : level.starts;
  }

  /**
   * One erratic build must not hide behind the steady ones, so the pair's own scatter counts where
   * it is larger.
   */
  public Gap between(V before, V after) {
    Level from = requireNonNull(levels.get(before));
    Level to = requireNonNull(levels.get(after));
    double own = (from.squares + to.squares) / Math.max(1, from.starts + to.starts - 2);
    double variance = Math.max(own, squares / Math.max(1, freedom));
    return new Gap(to.mean - from.mean, variance * (1.0 / from.starts + 1.0 / to.starts), freedom);
  }
}
