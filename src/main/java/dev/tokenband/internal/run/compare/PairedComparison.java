package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.judge.ComparisonJudge;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Starts both servers again and again, until the evidence decides or the budget runs out. */
public final class PairedComparison {
  private static final long SEED = 1;

  private final ComparisonSetup setup;
  private final HostResources host;
  private final Progress progress;
  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final TimeBudget budget;
  private final SplittableRandom random = new SplittableRandom(SEED);
  private final ComparisonNotes notes = new ComparisonNotes();
  private final List<PairedExperiment> experiments = new ArrayList<>();
  private final MemoryBudget memory;
  private Scorecard scorecard;
  private boolean together = true;
  private boolean candidateFirst;
  private int starts;

  PairedComparison(ComparisonSetup setup, HostResources host, Progress progress) {
    this.setup = setup;
    this.host = host;
    this.progress = progress.atMostEvery(Duration.ofSeconds(5));
    candidate =
        new ComparedServer(
            "the server under test",
            setup.candidate(),
            setup.folder().resolve("comparison-server"));
    reference =
        new ComparedServer(
            "the reference", setup.reference(), setup.folder().resolve("comparison-reference"));
    budget = new TimeBudget(setup, host);
    memory = new MemoryBudget(host);
    scorecard = new Scorecard(setup);
    for (Experiment experiment : setup.experiments()) {
      PairedRequests requests =
          new PairedRequests(experiment, experiments.size(), setup.experiments().size(), progress);
      experiments.add(new PairedExperiment(requests, setup, candidate, reference, notes, budget));
    }
  }

  /**
   * Gives up undecided once any cell is {@code hopeless}. Every server that it started is stopped
   * when this ends, on every path.
   *
   * @throws TokenbandException if a server does not start, crashes or hangs
   */
  public static ComparisonResult run(
      ComparisonSetup setup, Progress progress, Predicate<ComparedCell> hopeless) {
    return new PairedComparison(setup, HostResources.REAL, progress).run(hopeless);
  }

  ComparisonResult run(Predicate<ComparedCell> hopeless) {
    if (setup.sameAddress()) {
      separate("both servers listen at the same address");
    } else if (setup.judges(Metric.PEAK_VRAM_MIB)) {
      separate("VRAM is read for the whole GPU");
    }
    try {
      do {
        measureOnePairOfStarts();
        progress.say(
            "Comparing with %s: %s in %s, of at most %s"
                .formatted(
                    setup.against(),
                    Numbers.count(starts, "start"),
                    Numbers.duration(budget.elapsed()),
                    Numbers.duration(budget.limit())));
      } while (!scorecard.evidence().open().isEmpty()
          && !budget.exhausted()
          && scorecard.cells().stream().noneMatch(hopeless));
      scorecard.requireLikeWork();
    } catch (UnusableSample e) {
      return new ComparisonResult(
          comparison(List.of()), List.of(e.verdict()), List.of(), notes.warnings());
    }
    // Only the user's own budget may end a comparison on fewer starts than the promise needs.
    if (budget.givenAndExhausted()) {
      scorecard.evidence().settleForStartsSeen();
    }
    List<ComparedCell> cells = scorecard.cells();
    Comparison comparison = comparison(cells);
    return new ComparisonResult(
        comparison,
        ComparisonJudge.judge(comparison, cells, budget.secondsPerStart()),
        cells,
        notes.warnings());
  }

  private void measureOnePairOfStarts() {
    double began = host.seconds();
    candidateFirst = starts % 2 == 0 ? random.nextBoolean() : !candidateFirst;
    ComparedServer first = candidateFirst ? candidate : reference;
    ComparedServer second = candidateFirst ? reference : candidate;
    try {
      if (together) {
        startBoth(first, second).ifPresent(this::separate);
      }
      List<Cell> open = scorecard.evidence().open();
      List<PairedExperiment> due = due(open);
      List<List<SamplePair>> measured =
          together ? measureTogether(due, began) : measureInTurn(due, first, second);
      if (together && !memory.stillForBoth(first.server(), second.server())) {
        separate("both servers grew until they no longer fit in memory");
        due = due(scorecard.evidence().open());
        open = scorecard.evidence().open();
        measured = measureInTurn(due, first, second);
      }
      for (int i = 0; i < due.size(); i++) {
        scorecard.add(
            due.get(i).cells().stream().filter(List.copyOf(open)::contains).toList(),
            measured.get(i));
      }
    } finally {
      stopBoth();
    }
    starts++;
    budget.spent(host.seconds() - began);
  }

  /** The experiments with an open cell, and all before one that depends on them. */
  private List<PairedExperiment> due(List<Cell> open) {
    Deque<PairedExperiment> due = new ArrayDeque<>();
    boolean needed = false;
    for (int i = experiments.size() - 1; i >= 0; i--) {
      boolean undecided = !Collections.disjoint(experiments.get(i).cells(), open);
      if (undecided || needed) {
        due.addFirst(experiments.get(i));
      }
      needed |= undecided && setup.experiments().get(i).scenario().dependsOnEarlierWork();
    }
    return List.copyOf(due);
  }

  private List<List<SamplePair>> measureTogether(List<PairedExperiment> due, double began) {
    // The first start may also have downloaded a model.
    double startSeconds =
        starts > 0
            ? host.seconds() - began
            : candidate.server().loadSeconds() + reference.server().loadSeconds();
    PairTaker taker = new PairTaker(candidate, reference, random);
    return due.stream()
        .map(
            each ->
                each.together(
                    taker, starts, startSeconds / due.size(), scorecard.noisiest(each.cells())))
        .toList();
  }

  private List<List<SamplePair>> measureInTurn(
      List<PairedExperiment> due, ComparedServer first, ComparedServer second) {
    first.start();
    List<List<Sample>> earlier = due.stream().map(each -> each.alone(first, starts)).toList();
    first.stop();
    second.start();
    List<List<SamplePair>> measured = new ArrayList<>();
    for (PairedExperiment experiment : due) {
      List<Sample> a = earlier.get(measured.size());
      List<Sample> b = experiment.alone(second, starts);
      List<SamplePair> pairs =
          IntStream.range(0, Math.min(a.size(), b.size()))
              .mapToObj(
                  i ->
                      candidateFirst
                          ? new SamplePair(a.get(i), b.get(i))
                          : new SamplePair(b.get(i), a.get(i)))
              .toList();
      experiment.compareOutputs(pairs.get(0), second);
      measured.add(pairs);
    }
    return measured;
  }

  /** Returns why they cannot be up together, if they cannot. */
  private Optional<String> startBoth(ComparedServer first, ComparedServer second) {
    Optional<String> crowded = Optional.of("both servers do not fit in memory");
    first.start();
    boolean launched = !first.server().attached();
    if (starts == 0 && launched && !memory.forAnotherLike(first.server())) {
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
        || (starts == 0 && !memory.forBoth(first.server(), second.server()))) {
      return crowded;
    }
    second.freeze();
    if (!launched || second.server().attached()) {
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
    scorecard = new Scorecard(setup);
    starts = 0;
  }

  private void stopBoth() {
    try {
      candidate.stop();
    } finally {
      reference.stop();
    }
  }

  private Comparison comparison(List<ComparedCell> cells) {
    String whileUp =
        experiments.stream().allMatch(PairedExperiment::sliced)
            ? Comparison.SLICED
            : Comparison.INTERLEAVED;
    return new Comparison(
        setup.against(),
        reference.describe().setup(),
        together ? whileUp : Comparison.ALTERNATING,
        setup.finestChange(),
        starts,
        scorecard.pairs(),
        budget.elapsed(),
        cells.stream().flatMap(cell -> cell.change().stream()).toList(),
        notes.firstDifferentToken(),
        SetupDifferences.between(reference.describe(), candidate.describe()));
  }
}
