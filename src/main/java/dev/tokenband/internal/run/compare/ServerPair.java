package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The two real servers of a comparison. */
final class ServerPair implements Contestants {
  private static final long SEED = 1;
  private static final String CROWDED = "both servers do not fit in memory";

  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final MemoryBudget memory;
  private final List<PairedExperiment> experiments = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(SEED);
  private final @Nullable AnswerGuard guard;
  private boolean knownToFit;

  ServerPair(
      ComparisonSetup setup,
      MemoryBudget memory,
      ComparisonNotes notes,
      TimeBudget budget,
      @Nullable AnswerGuard guard,
      Progress progress) {
    this.guard = guard;
    this.memory = memory;
    candidate =
        new ComparedServer(
            Side.CANDIDATE, setup.candidate(), setup.folder().resolve("comparison-server"));
    reference =
        new ComparedServer(
            Side.REFERENCE, setup.reference(), setup.folder().resolve("comparison-reference"));
    for (Experiment experiment : setup.experiments()) {
      PairedRequests requests =
          new PairedRequests(experiment, experiments.size(), setup.experiments().size(), progress);
      experiments.add(new PairedExperiment(requests, setup, candidate, reference, notes, budget));
    }
  }

  ComparedServer of(Side side) {
    return side == Side.CANDIDATE ? candidate : reference;
  }

  @Override
  public Contestants.Ready start(Side side) {
    of(side).start();
    return new Contestants.Ready(of(side).setup(), of(side).server().loadSeconds());
  }

  @Override
  public Optional<String> startBeside(Side side) {
    ComparedServer first = of(side);
    ComparedServer second = of(side.other());
    boolean launched = !first.server().attached();
    if (first.moved() || (!knownToFit && launched && !memory.forAnotherLike(first.server()))) {
      return Optional.of(CROWDED);
    }
    first.freeze();
    try {
      second.start();
    } catch (TokenbandException e) {
      if (!launched || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      // The kernel may have killed the first to make room.
      if (first.server().process().filter(process -> process.onExit().isDone()).isPresent()) {
        first.stop();
      } else {
        first.thaw();
      }
      // If it fails alone too, that failure is the one to report.
      return Optional.of(second.name() + " did not start while the other was up");
    }
    if (second.moved() || (!knownToFit && !memory.forBoth(first.server(), second.server()))) {
      stop();
      return Optional.of(CROWDED);
    }
    knownToFit = true;
    second.freeze();
    return Optional.empty();
  }

  @Override
  public boolean isUp(Side side) {
    return of(side).isUp();
  }

  @Override
  public MeasuredStart measureAlone(Side side, int round, List<Assignment> work) {
    List<MeasuredStart.InCell> cells = new ArrayList<>();
    work.forEach(
        assignment ->
            cells.addAll(
                experiments.get(assignment.experiment()).alone(of(side), round, assignment)));
    return of(side).measured(Comparison.ALTERNATING, cells);
  }

  @Override
  public List<MeasuredStart> measureTogether(int round, List<Assignment> work) {
    PairTaker taker = new PairTaker(candidate, reference, random);
    List<MeasuredStart.InCell> own = new ArrayList<>();
    List<MeasuredStart.InCell> other = new ArrayList<>();
    boolean sliced = true;
    for (Assignment assignment : work) {
      PairedExperiment experiment = experiments.get(assignment.experiment());
      PairedExperiment.Both both = experiment.together(taker, round, assignment);
      own.addAll(both.candidate());
      other.addAll(both.reference());
      sliced &= experiment.slicesIfItMatters();
    }
    String mode = sliced ? Comparison.SLICED : Comparison.INTERLEAVED;
    return List.of(candidate.measured(mode, own), reference.measured(mode, other));
  }

  @Override
  public Optional<AnswerRecord> compareAnswers() {
    if (guard == null) {
      return Optional.empty();
    }
    candidate.ifUp(guard::askCandidate);
    reference.ifUp(guard::askReference);
    return guard.found();
  }

  @Override
  public void forgetAnswers() {
    if (guard != null) {
      guard.reset();
    }
  }

  @Override
  public boolean stillFit() {
    return memory.stillForBoth(candidate.server(), reference.server());
  }

  @Override
  public void stop() {
    try {
      candidate.stop();
    } finally {
      reference.stop();
    }
  }
}
