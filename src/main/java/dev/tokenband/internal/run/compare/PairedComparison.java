package dev.tokenband.internal.run.compare;

import static java.util.stream.Collectors.toSet;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.judge.ComparisonJudge;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One comparison of two servers: it has its starts scheduled, and words what they showed. */
public final class PairedComparison {
  private final ComparisonSetup setup;
  private final StartRecord record;
  private final ComparisonNotes notes = new ComparisonNotes();
  private final TimeBudget budget;
  private final ServerPair servers;
  private final Scheduler scheduler;

  /**
   * Nothing starts yet.
   *
   * @param record takes each start, and may hold earlier ones
   * @param secondsSpent on loading a server that the first call of its supplier hands over
   */
  public PairedComparison(
      ComparisonSetup setup,
      StartRecord record,
      MemoryBudget memory,
      double secondsSpent,
      Progress progress) {
    this(setup, record, memory, secondsSpent, null, progress);
  }

  /** The same, with a guard on answers, whose findings go to the record. */
  PairedComparison(
      ComparisonSetup setup,
      StartRecord record,
      MemoryBudget memory,
      double secondsSpent,
      @Nullable AnswerGuard guard,
      Progress progress) {
    this.setup = setup;
    this.record = record;
    budget = new TimeBudget(setup, memory.host()::seconds, secondsSpent);
    servers = new ServerPair(setup, memory, notes, budget, guard, progress);
    scheduler = new Scheduler(setup, servers, record, budget, progress);
  }

  /**
   * Gives up undecided once any cell is {@code hopeless}. Every server that it started is stopped
   * when this ends, on every path.
   *
   * @throws TokenbandException if a server does not start, crashes or hangs
   */
  public ComparisonResult run(Predicate<ComparedCell> hopeless) {
    Scheduler.Ending ending;
    try {
      ending = scheduler.run(scorecard -> scorecard.cells().stream().anyMatch(hopeless));
    } catch (UnusableSample e) {
      return new ComparisonResult(
          comparison(List.of()), List.of(e.verdict()), List.of(), warnings(), 0, e.forLackOfTime());
    }
    List<ComparedCell> cells = scheduler.scorecard().cells();
    Comparison comparison = comparison(cells);
    return new ComparisonResult(
        comparison,
        ComparisonJudge.judge(comparison, cells, budget.secondsPerRound()),
        cells,
        warnings(),
        budget.secondsPerRound(),
        ending == Scheduler.Ending.OUT_OF_TIME);
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>(notes.warnings());
    scheduler
        .whyApart()
        .ifPresent(
            reason ->
                warnings.add("Whole starts alternate, which is noisier, because " + reason + "."));
    if (!setup.attached().isEmpty()) {
      warnings.add(
          "An attached server is never restarted, so the luck of its one start counts as part of its speed.");
    }
    return warnings;
  }

  private Comparison comparison(List<ComparedCell> cells) {
    Set<String> modes = record.all().map(MeasuredStart::mode).collect(toSet());
    SetupDifferences.Side reference = describe(Side.REFERENCE);
    return new Comparison(
        setup.against(),
        reference.setup(),
        Stream.of(Comparison.ALTERNATING, Comparison.INTERLEAVED, Comparison.SLICED)
            .filter(modes::contains)
            .findFirst()
            .orElse(Comparison.INTERLEAVED),
        setup.finestChange(),
        record.rounds(),
        pairs(cells),
        budget.elapsed(),
        cells.stream().flatMap(cell -> cell.change().stream()).toList(),
        null,
        SetupDifferences.between(reference, describe(Side.CANDIDATE)),
        Stream.of(Side.values())
            .filter(side -> !setup.attached().contains(side))
            .mapToInt(side -> servers.of(side).loads())
            .sum(),
        record.earlier());
  }

  /** The cells of one experiment share its pairs. */
  private int pairs(List<ComparedCell> cells) {
    return setup.experiments().stream()
        .map(Experiment::cells)
        .mapToInt(
            own ->
                cells.stream()
                    .filter(cell -> own.contains(cell.standing().cell()))
                    .mapToInt(ComparedCell::pairs)
                    .max()
                    .orElse(0))
        .sum();
  }

  private SetupDifferences.Side describe(Side side) {
    return servers
        .of(side)
        .describe(record.of(side).stream().findFirst().map(MeasuredStart::setup).orElse(null));
  }
}
