package dev.tokenband.internal.run.sweep;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.run.compare.ComparisonSetup;
import dev.tokenband.internal.run.compare.MemoryBudget;
import dev.tokenband.internal.run.compare.PairedComparison;
import dev.tokenband.internal.run.compare.StartRecord;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Samples;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What a sweep asks of a paired comparison, and how it reads the answer. */
public final class CandidateComparisons {
  /** A gain of this size is found, and one of under half of it is a tie. */
  static final double DETECT = 0.04;

  /** Twice the largest bias that a single server start has shown. */
  private static final double CLEAR_LOSS = -0.15;

  /** One start may be an odd one. */
  private static final int STARTS_BEFORE_A_DROP = 2;

  /** On a crowded machine, two starts can both look poor while their pairs go either way. */
  private static final double SHARE_OF_PAIRS_LOST = 0.9;

  /** A budget does not end a comparison before a win could be shown. */
  private static final int STARTS_OF_A_WIN = 4;

  /** What this many pairs of starts cannot tell apart is a tie. */
  private static final int MOST_STARTS = 30;

  private CandidateComparisons() {}

  /**
   * Each supplier starts a fresh server.
   *
   * @param record takes the starts, and may hold earlier ones of the incumbent
   * @param experiment with the metric that the sweep improves, and then TTFT if it must guard
   *     against queueing
   * @throws TokenbandException if a server does not start, crashes or hangs
   */
  public static CandidateComparison run(
      Supplier<ServerHandle> challenger,
      Supplier<ServerHandle> incumbent,
      boolean sameAddress,
      StartRecord record,
      Experiment experiment,
      boolean mayDrop,
      double budgetSeconds,
      Path folder,
      Progress progress) {
    long began = System.nanoTime();

    Metric improved = experiment.metrics().get(0);
    Map<Metric, Question> questions = new LinkedHashMap<>();
    for (Metric metric : experiment.metrics()) {
      questions.put(
          metric, metric == improved ? Question.whichIsFaster(DETECT) : Question.NO_LONG_WAIT);
    }
    ComparisonSetup setup =
        new ComparisonSetup(
            challenger,
            incumbent,
            "the incumbent",
            List.of(experiment),
            ComparisonSetup.perCell(List.of(experiment), questions),
            0,
            0,
            Set.of(),
            sameAddress,
            false,
            folder);
    ComparisonResult result =
        new PairedComparison(setup, record, new MemoryBudget(), 0, progress)
            .run(
                cell ->
                    cell.standing().perStart().size() >= MOST_STARTS
                        || (cell.standing().perStart().size() >= STARTS_OF_A_WIN
                            && Numbers.secondsSince(began) >= budgetSeconds)
                        || (mayDrop
                            && cell.standing().cell().metric() == improved
                            && isClearLoser(cell)));
    double seconds = result.comparison().seconds();
    if (result.cells().isEmpty()) {
      return CandidateComparison.failed(result.verdicts().get(0).message(), seconds);
    }
    return result.cells().stream()
        .skip(1)
        .flatMap(wait -> queueing(wait.standing()).stream())
        .findFirst()
        .map(why -> CandidateComparison.ineligible(why, seconds))
        .orElseGet(() -> read(result.cells().get(0), seconds));
  }

  /** A budget may end the comparison first, so a large estimate counts even without proof. */
  private static Optional<String> queueing(Standing ttft) {
    return Optional.ofNullable(ttft.estimate())
        .map(Estimate::slowdown)
        .filter(rise -> ttft.finding() == Finding.SLOWER || rise >= Question.NO_LONG_WAIT.size())
        .map(rise -> "it makes requests wait: TTFT rose by " + Numbers.percent(rise, 0));
  }

  private static boolean isClearLoser(ComparedCell cell) {
    Standing standing = cell.standing();
    List<Double> logRatios = cell.logRatios().stream().flatMap(List::stream).toList();
    return standing.perStart().size() >= STARTS_BEFORE_A_DROP
        && logRatios.stream().filter(ratio -> ratio > 0).count()
            >= SHARE_OF_PAIRS_LOST * logRatios.size()
        && standing.perStart().stream().allMatch(slowdown -> gain(standing, slowdown) < CLEAR_LOSS);
  }

  static CandidateComparison read(ComparedCell cell, double seconds) {
    Standing standing = cell.standing();
    Estimate estimate = standing.estimate();
    if (estimate == null) {
      double gain = gain(standing, Samples.median(standing.perStart()));
      return isClearLoser(cell)
          ? new CandidateComparison(RowStatus.DROPPED, gain, gain, gain, null, seconds)
          : CandidateComparison.failed(
              "the comparison ran out of time before it had enough starts", seconds);
    }
    RowStatus status =
        switch (standing.finding()) {
          case FASTER -> RowStatus.WON;
          case SLOWER -> RowStatus.LOST;
          case LEVEL, UNDECIDED -> RowStatus.TIED;
        };
    return new CandidateComparison(
        status,
        gain(standing, estimate.slowdown()),
        gain(standing, estimate.high()),
        gain(standing, estimate.low()),
        null,
        seconds);
  }

  /** A slowdown is the fall of a rate or the rise of a time; a gain is the rise of a speed. */
  private static double gain(Standing standing, double slowdown) {
    return standing.cell().metric().higherIsBetter() ? -slowdown : 1 / (1 + slowdown) - 1;
  }
}
