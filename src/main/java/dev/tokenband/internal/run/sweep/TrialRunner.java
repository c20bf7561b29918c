package dev.tokenband.internal.run.sweep;

import java.util.List;
import java.util.function.DoublePredicate;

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
