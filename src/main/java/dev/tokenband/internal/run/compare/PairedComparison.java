package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparisonJudge;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** Starts both servers again and again until the evidence decides or the budget runs out. */
public final class PairedComparison {
  private static final long SEED = 1;

  private final ComparisonSetup contest;
  private final HostResources host;
  private final Progress progress;
  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final TimeBudget budget;
  private final Rounds rounds;
  private final SplittableRandom random = new SplittableRandom(SEED);
  private final ComparisonNotes notes = new ComparisonNotes();
  private List<Drill> drills;
  private Scorecard scorecard;
  private boolean together;
  private boolean candidateFirst;
  private int starts;

  PairedComparison(ComparisonSetup contest, HostResources host, Progress progress) {
    this.contest = contest;
    this.host = host;
    this.progress = progress.atMostEvery(Duration.ofSeconds(5));
    candidate = new ComparedServer("the server under test", contest.candidate(), this.progress);
    reference = new ComparedServer("the reference", contest.reference(), this.progress);
    budget = new TimeBudget(contest, host);
    rounds = new Rounds(candidate, reference, host, budget, random);
    drills = Drill.of(contest, notes);
    scorecard = new Scorecard(contest.question(), drills);
    together = contest.style() != ComparisonSetup.Style.ONE_AT_A_TIME;
    if (!together) {
      notes.warn(
          "Whole starts alternate, which is noisier, because both servers listen at the same address.");
    }
  }

  /**
   * Every server that it started is stopped when this ends, on every path.
   *
   * @throws TokenbandException if a server does not start, crashes or hangs
   */
  public static ComparisonResult run(ComparisonSetup contest, Progress progress) {
    return run(contest, progress, cell -> false);
  }

  /** As the other, but gives up undecided once any cell is {@code hopeless}. */
  public static ComparisonResult run(
      ComparisonSetup contest, Progress progress, Predicate<ComparisonResult.Measured> hopeless) {
    return new PairedComparison(contest, HostResources.REAL, progress).run(hopeless);
  }

  ComparisonResult run(Predicate<ComparisonResult.Measured> hopeless) {
    try {
      do {
        measureOnePairOfStarts();
        progress.say(
            "Comparing with "
                + contest.against()
                + ": "
                + starts
                + (starts == 1 ? " start in " : " starts in ")
                + Numbers.duration(budget.elapsed())
                + ", of at most "
                + Numbers.duration(budget.limit()));
      } while (!scorecard.open().isEmpty()
          && !budget.exhausted()
          && scorecard.measured().stream().noneMatch(hopeless));
    } catch (Unverified e) {
      return result(comparison(List.of()), List.of(e.verdict()), List.of());
    }
    List<ComparisonResult.Measured> cells = scorecard.measured();
    cells.forEach(notes::noticeStartsSetAside);
    Comparison comparison = comparison(cells);
    List<ComparisonJudge.Sampled> sampled =
        cells.stream().map(ComparisonResult.Measured::sampled).toList();
    return result(
        comparison, ComparisonJudge.judge(comparison, sampled, budget.secondsPerStart()), cells);
  }

  private void measureOnePairOfStarts() {
    double began = host.seconds();
    candidateFirst = starts % 2 == 0 ? random.nextBoolean() : !candidateFirst;
    List<ComparedServer> sides =
        candidateFirst ? List.of(candidate, reference) : List.of(reference, candidate);
    try {
      if (together) {
        startBoth(sides.get(0), sides.get(1)).ifPresent(this::separate);
      }
      List<Cell> open = scorecard.open();
      List<Drill> due =
          drills.stream().filter(drill -> !Collections.disjoint(drill.cells(), open)).toList();
      Map<Drill, List<Pair>> measured =
          together
              ? rounds.interleave(sides, due, starts, startSeconds(began))
              : rounds.alternate(sides, due, starts, contest.workload().repeats());
      measured.forEach(
          (drill, pairs) ->
              scorecard.add(drill.cells().stream().filter(open::contains).toList(), pairs));
    } finally {
      stopBoth();
    }
    starts++;
    budget.spent(host.seconds() - began);
  }

  /** The first start may also have installed a server or written a model. */
  private double startSeconds(double began) {
    return starts > 0
        ? host.seconds() - began
        : candidate.server().loadSeconds() + reference.server().loadSeconds();
  }

  /** Returns why they cannot be up together, if they cannot. */
  private Optional<String> startBoth(ComparedServer first, ComparedServer second) {
    Optional<String> crowded = Optional.of("both servers do not fit in memory");
    MemoryBudget room = new MemoryBudget(host);
    first.start();
    boolean launched = first.server().process().isPresent();
    if (starts == 0 && launched && !room.forAnotherLike(first.setup())) {
      return crowded;
    }
    first.freeze();
    try {
      second.start();
    } catch (TokenbandException e) {
      if (!launched || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      // If it fails alone too, that failure is the one to report.
      return Optional.of(second.name() + " did not start while the other was up");
    }
    if (first.moved()
        || second.moved()
        || (starts == 0 && !room.forBoth(first.setup(), second.setup()))) {
      return crowded;
    }
    second.freeze();
    if (!launched || second.server().process().isEmpty()) {
      notes.warn(
          "An attached server is never restarted, so the luck of its one start counts as part of its speed.");
    }
    return Optional.empty();
  }

  /** What was measured side by side may have been crowded, so it is dropped. */
  private void separate(String reason) {
    stopBoth();
    together = false;
    notes.warn("Whole starts alternate, which is noisier, because " + reason + ".");
    drills = Drill.of(contest, notes);
    scorecard = new Scorecard(contest.question(), drills);
    starts = 0;
  }

  private void stopBoth() {
    try {
      candidate.stop();
    } finally {
      reference.stop();
    }
  }

  private Comparison comparison(List<ComparisonResult.Measured> cells) {
    return new Comparison(
        contest.against(),
        reference.describe().setup(),
        together ? ComparisonJudge.INTERLEAVED : ComparisonJudge.ALTERNATING,
        contest.question().detect(),
        starts,
        scorecard.pairs(),
        budget.elapsed(),
        cells.stream().flatMap(cell -> cell.change().stream()).toList(),
        notes.firstDifferentToken(),
        SetupDifferences.between(reference.describe(), candidate.describe()));
  }

  private ComparisonResult result(
      Comparison comparison, List<Verdict> verdicts, List<ComparisonResult.Measured> cells) {
    return new ComparisonResult(
        comparison, verdicts, cells, candidate.describe().setup(), notes.warnings());
  }
}
