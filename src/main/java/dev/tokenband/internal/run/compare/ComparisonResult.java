package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparisonJudge;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.PairedEvidence;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a comparison ended.
 *
 * @param cells empty if a burst could not be verified; the one verdict is then VOID and says why
 * @param candidate how the server under test was set up
 * @param warnings what users should know about how it was measured
 */
public record ComparisonResult(
    Comparison comparison,
    List<Verdict> verdicts,
    List<Measured> cells,
    @Nullable Setup candidate,
    List<String> warnings) {

  /**
   * One cell.
   *
   * @param candidate the median burst in the metric's unit, like {@code reference}
   * @param pairs the pairs of bursts in the starts that count
   * @param logRatios for each pair of starts, each pair of bursts: ln(candidate / reference time)
   */
  public record Measured(
      PairedEvidence.Standing standing,
      double candidate,
      double reference,
      int pairs,
      List<List<Double>> logRatios) {

    ComparisonJudge.Sampled sampled() {
      return new ComparisonJudge.Sampled(standing, pairs);
    }

    /** Empty while there are too few starts for an interval. */
    Optional<Comparison.Change> change() {
      Outcome outcome = ComparisonJudge.outcome(standing.finding());
      return Optional.ofNullable(standing.estimate())
          .map(
              e ->
                  new Comparison.Change(
                      standing.cell(),
                      outcome,
                      e.slowdown(),
                      e.low(),
                      e.high(),
                      standing.perStart()));
    }
  }
}
