package dev.tokenband.internal.run.sweep;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Real trials and comparisons, without the verdict of this host's other load on them: a sweep is
 * rightly VOID when that changes. Free memory reads the same throughout, and flags that have been
 * measured give that trial again, unless the controls are to be real.
 */
final class SteadyMachine implements TrialRunner {
  private final TrialRunner real;
  private final @Nullable Runnable onPause;
  private final Map<List<String>, Trial> measured = new HashMap<>();

  private SteadyMachine(TrialRunner real, @Nullable Runnable onPause) {
    this.real = real;
    this.onPause = onPause;
  }

  static TrialRunner of(TrialRunner real) {
    return new SteadyMachine(real, null);
  }

  /** For a metric that other load cannot move. {@code onPause} takes the place of each wait. */
  static UnaryOperator<TrialRunner> withRealControls(Runnable onPause) {
    return real -> new SteadyMachine(real, onPause);
  }

  @Override
  public Trial measure(int row, List<String> flags, DoublePredicate hopeless) {
    return onPause != null
        ? real.measure(row, flags, hopeless)
        : measured.computeIfAbsent(flags, key -> real.measure(row, flags, hopeless));
  }

  /** What these controls read does not flicker, so one more trial says all. */
  @Override
  public Trial measureUntil(int row, List<String> flags, Predicate<Trial> settled, double seconds) {
    return TrialRunner.super.measureUntil(row, flags, settled, 0);
  }

  @Override
  public CandidateComparison compare(
      int row,
      List<String> challenger,
      List<String> incumbent,
      boolean mayDrop,
      double budgetSeconds) {
    return real.compare(row, challenger, incumbent, mayDrop, budgetSeconds);
  }

  @Override
  public FreeMemory memory() {
    return new FreeMemory(30_000, Map.of());
  }

  @Override
  public void pause(double seconds) {
    Objects.requireNonNull(onPause, "a steady machine gives no cause to wait").run();
  }
}
