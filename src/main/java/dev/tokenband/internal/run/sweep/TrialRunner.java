package dev.tokenband.internal.run.sweep;

import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;

/**
 * All that a search learns about the world. The search has no clock and no chance of its own, so
 * the same answers lead to the same questions.
 */
public interface TrialRunner {
  /**
   * Verified runs on a fresh server.
   *
   * @param row the row that the trial is for, to name its files
   * @param hopeless whether a value is so poor that no more runs are needed
   */
  Trial measure(int row, List<String> flags, DoublePredicate hopeless);

  /**
   * Takes trials until one fails or is {@code settled}, or {@code seconds} are spent. Returns the
   * last, with the time of all.
   */
  default Trial measureUntil(
      int row, List<String> flags, Predicate<Trial> settled, double seconds) {
    double spent = 0;
    Trial trial;
    do {
      trial = measure(row, flags, value -> false);
      spent += trial.seconds();
    } while (spent < seconds && !trial.samples().isEmpty() && !settled.test(trial));
    return trial.lasting(spent);
  }

  /**
   * A paired comparison on fresh servers. With {@code mayDrop}, a clear loser gets no interval.
   * After {@code budgetSeconds}, it ends as soon as it has one.
   */
  CandidateComparison compare(
      int row,
      List<String> challenger,
      List<String> incumbent,
      boolean mayDrop,
      double budgetSeconds);

  /** The memory now, while none of the sweep's servers runs. */
  FreeMemory memory();

  void pause(double seconds);
}
