package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.List;

/**
 * How a comparison ended.
 *
 * @param cells empty if a sample could not be verified; the one verdict is then VOID and says why
 * @param warnings what users should know about how it was measured
 * @param outOfTime whether more starts could still decide it
 */
public record ComparisonResult(
    Comparison comparison,
    List<Verdict> verdicts,
    List<ComparedCell> cells,
    List<String> warnings,
    double secondsPerRound,
    boolean outOfTime,
    List<String> advice) {

  /** {@code advice} starts empty. */
  ComparisonResult(
      Comparison comparison,
      List<Verdict> verdicts,
      List<ComparedCell> cells,
      List<String> warnings,
      double secondsPerRound,
      boolean outOfTime) {
    this(comparison, verdicts, cells, warnings, secondsPerRound, outOfTime, List.of());
  }

  /** With one more line below its last verdict. */
  ComparisonResult advising(String line) {
    List<Verdict> advised = new ArrayList<>(verdicts);
    advised.add(advised.remove(advised.size() - 1).followedBy(List.of(line)));
    return new ComparisonResult(
        comparison, advised, cells, warnings, secondsPerRound, outOfTime, List.of(line));
  }
}
