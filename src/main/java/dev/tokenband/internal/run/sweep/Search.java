package dev.tokenband.internal.run.sweep;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each candidate of a stage a first look, and then compares the most promising first with the
 * best flags so far. A look counts only once a control after it has found the machine unchanged.
 */
public final class Search {
  private static final int ATTEMPTS = 3;

  /** A control is a load of its own, so where loads are dear, it vouches for several looks. */
  private static final int DEAR_LOOKS_TO_A_CONTROL = 4;

  private final SweepPlan plan;
  private final FlagEditor editor;
  private final TrialRunner runner;
  private final SweepTable rows;
  private final ControlRuns controls;
  private final FirstLooks looks;

  /** Null until some flags have run. */
  private @Nullable Incumbent incumbent;

  /** The start, unless it has failed. */
  private @Nullable Incumbent first;

  private final List<String> untried = new ArrayList<>();
  private boolean startedOver;

  /** How the incumbent beat the start, if it did so directly and on fresh starts. */
  private @Nullable CandidateComparison directWin;

  /** One row's measurements. {@code comparison} is null where none was needed. */
  private record RowResult(
      int row,
      FlagSet flagSet,
      Trial trial,
      RowStatus status,
      @Nullable CandidateComparison comparison) {}

  private record Decision(RowStatus status, String why, @Nullable CandidateComparison comparison) {
    static Optional<Decision> of(RowStatus status, String why) {
      return Optional.of(new Decision(status, why, null));
    }
  }

  /** {@code listener} hears the table after every change. */
  public Search(
      SweepPlan plan,
      FlagEditor editor,
      TrialRunner runner,
      Secrets secrets,
      Progress progress,
      Consumer<SweepRecord> listener) {
    this.plan = plan;
    this.editor = editor;
    this.runner = runner;
    rows = new SweepTable(plan, secrets, progress, listener);
    looks = new FirstLooks(plan.metric());
    controls = new ControlRuns(runner, rows, looks);
  }

  /**
   * Runs every stage, and confirms the winner.
   *
   * @throws TokenbandException if neither the start nor any candidate could be measured
   */
  public SweepResult run(List<String> startFlags) {
    FlagSet start = edited(List.of(), startFlags);
    RowResult opening = look(SweepTable.Role.START, start, null);
    looks.add(start.flags(), opening.trial());
    Verdict miss = opening.trial().miss();
    // A wrong set-up ends any test, and a sensor that the start lacks is absent for all.
    if (miss != null && (opening.trial().samples().isEmpty() || miss.outcome() == Outcome.VOID)) {
      return SweepResult.barred(
          rows, miss, "That is the sweep's start, so no candidate was tried.");
    }
    first = promote(opening);
    try {
      for (int stage = 1; stage <= plan.stages().size(); stage++) {
        runStage(stage, incumbent == null ? start : incumbent.flagSet());
      }
      if (incumbent == null) {
        throw new TokenbandException(
            "Neither the sweep's start nor any candidate could be measured. The start: "
                + opening.trial().failure());
      }
      return conclude(first, incumbent).withUntried(untried);
    } catch (MachineChanged e) {
      if (shouldStartOver()) {
        startedOver = true;
        incumbent = null;
        untried.clear();
        looks.forget();
        directWin = null;
        rows.startOver();
        return run(startFlags);
      }
      return SweepResult.voided(rows, e.fromRow, String.valueOf(e.getMessage()));
    }
  }

  /** A stage's candidates are alternatives, so each edits the flags that the stage began with. */
  private void runStage(int stage, FlagSet base) {
    Deque<FlagSet> waiting = new ArrayDeque<>();
    plan.stages()
        .get(stage - 1)
        .forEach(candidate -> waiting.add(edited(base.wanted(), candidate.words())));
    List<RowResult> contenders = new ArrayList<>();
    // The budget ends the search only once some flags can win; until then the test would fail.
    while (!waiting.isEmpty() && (rows.secondsLeft() > 0 || rival() == null)) {
      int size = looks.loadsAreDear() && rival() != null ? DEAR_LOOKS_TO_A_CONTROL : 1;
      List<FlagSet> batch =
          Stream.generate(waiting::remove).limit(Math.min(size, waiting.size())).toList();
      for (RowResult result : lookAt(stage, batch)) {
        if (result.status() == RowStatus.WON) {
          promote(result);
        } else if (result.status() == RowStatus.MEASURED) {
          contenders.add(result);
        }
      }
    }
    waiting.forEach(candidate -> untried.add(rows.shown(candidate.change())));
    contenders.sort(Comparator.comparingDouble(contender -> looks.cost(contender.trial())));
    for (int i = 0; i < contenders.size(); i++) {
      challenge(contenders.get(i), rows.secondsForComparison(contenders.size() - 1 - i), i == 0);
    }
  }

  private List<RowResult> lookAt(int stage, List<FlagSet> batch) {
    // A batch that is taken again is not announced again.
    Deque<FlagSet> unannounced = new ArrayDeque<>(batch);
    return controlled(
        () -> {
          List<RowResult> results = new ArrayList<>();
          for (FlagSet candidate : batch) {
            if (!unannounced.isEmpty()) {
              rows.beginCandidate(stage, unannounced.remove());
            }
            results.add(look(SweepTable.Role.CANDIDATE, candidate, rival()));
          }
          return results;
        });
  }

  /** The most promising of a stage is compared even where the budget has ended. */
  private void challenge(RowResult looked, double seconds, boolean mostPromising) {
    Incumbent rival = rival();
    RowResult contender = looked;
    Decision decision = settledByALook(looked.flagSet(), looked.trial(), rival, true).orElse(null);
    if (decision == null && looks.loadsAreDear()) {
      contender = lookWhileInDoubt(looked, requireNonNull(rival));
      decision =
          barred(contender.trial()).or(() -> unpromising(looked.flagSet(), rival)).orElse(null);
    }
    if (decision == null && seconds <= 0 && !mostPromising) {
      untried.add(rows.shown(contender.flagSet().change()));
      decision = new Decision(RowStatus.MEASURED, "the budget ended before its comparison", null);
    } else if (decision == null) {
      decision = compareControlled(contender, requireNonNull(rival), seconds);
    }
    rows.settle(contender.row(), contender.trial(), decision.status(), decision.why());
    if (decision.status() == RowStatus.WON) {
      CandidateComparison win = decision.comparison();
      directWin = win != null && !win.reusedStarts() && Objects.equals(rival, first) ? win : null;
      promote(
          new RowResult(
              contender.row(), contender.flagSet(), contender.trial(), RowStatus.WON, win));
    }
  }

  /**
   * No control follows these looks, so one that a control would balk at is left to the comparison.
   */
  private RowResult lookWhileInDoubt(RowResult contender, Incumbent rival) {
    List<String> flags = contender.flagSet().flags();
    Trial latest = contender.trial();
    while (rows.secondsLeft() > 0
        && looks.worth(flags, rival.flagSet().flags()) == FirstLooks.Worth.ANOTHER_LOOK) {
      controls.letMemorySettle();
      Trial trial = runner.measure(contender.row(), flags, value -> false);
      rows.spend(trial.seconds());
      if (barred(trial).isPresent()) {
        latest = trial;
        break;
      }
      if (rival.level().changeIn(trial).isPresent()) {
        break;
      }
      looks.add(flags, trial);
      latest = trial;
    }
    return new RowResult(contender.row(), contender.flagSet(), latest, contender.status(), null);
  }

  private Optional<Decision> unpromising(FlagSet candidate, Incumbent rival) {
    if (looks.worth(candidate.flags(), rival.flagSet().flags()) != FirstLooks.Worth.NOTHING) {
      return Optional.empty();
    }
    double gain = looks.gain(candidate.flags(), rival.flagSet().flags());
    return Decision.of(
        gain < -CandidateComparisons.DETECT / 2 ? RowStatus.DROPPED : RowStatus.TIED,
        CandidateComparison.signed(gain)
            + " against row "
            + rival.row()
            + " in single starts, too little for a comparison");
  }

  /**
   * A neighbour can turn the order of two sets of flags around, so pairing does not spare the
   * control.
   */
  private Decision compareControlled(RowResult contender, Incumbent rival, double seconds) {
    for (int attempts = 1; ; attempts++) {
      Decision decision = compare(contender.row(), contender.flagSet(), rival, true, seconds);
      Optional<String> change = controls.change(incumbent);
      if (change.isPresent() && !mayTryAgain(attempts)) {
        rows.discard(contender.row());
        throw new MachineChanged(contender.row(), change.get());
      }
      // A rival that has failed cannot be compared again.
      if (change.isEmpty() || decision.comparison() == null) {
        return decision;
      }
    }
  }

  /** The incumbent, if it may win. Otherwise a candidate has nothing to beat. */
  private @Nullable Incumbent rival() {
    return incumbent == null || incumbent.miss() != null ? null : incumbent;
  }

  private SweepResult conclude(@Nullable Incumbent start, Incumbent best) {
    Verdict miss = best.miss();
    if (miss != null) {
      return SweepResult.barred(
          rows, miss, "That is the sweep's start. No candidate met the expectations either.");
    }
    if (start != null && start.flagSet().flags().equals(best.flagSet().flags())) {
      return rows.allCandidatesFailed()
          ? SweepResult.allFailed(rows)
          : SweepResult.unbeaten(rows, best, "no candidate beat the start");
    }
    // That comparison had starts of its own, so the luck that picked the winner is not in it.
    if (looks.loadsAreDear() && directWin != null && first != null) {
      return SweepResult.won(rows, best, directWin);
    }
    rows.say("confirms the winner with fresh runs");
    RowResult result = controlled(() -> List.of(confirm(best.flagSet()))).get(0);
    if (result.status() == RowStatus.FAILED || result.status() == RowStatus.INELIGIBLE) {
      return SweepResult.unconfirmed(rows, result.row());
    }
    boolean lost = result.status() == RowStatus.LOST || result.status() == RowStatus.DROPPED;
    return lost && start != null && start.miss() == null
        ? SweepResult.unbeaten(rows, start, "the stages' winner lost to the start in fresh runs")
        : SweepResult.won(rows, best, result.comparison());
  }

  private RowResult confirm(FlagSet winner) {
    Incumbent start = first;
    RowResult fresh = look(SweepTable.Role.CONFIRMATION, winner, start);
    if (start == null || fresh.status() != RowStatus.MEASURED) {
      return fresh;
    }
    Decision decision = compare(fresh.row(), winner, start, false, rows.secondsLeft());
    rows.settle(fresh.row(), fresh.trial(), decision.status(), decision.why());
    return new RowResult(
        fresh.row(), winner, fresh.trial(), decision.status(), decision.comparison());
  }

  /** Repeats some rows until the control after them finds the machine unchanged. */
  private List<RowResult> controlled(Supplier<List<RowResult>> attempt) {
    int firstRow = rows.next();
    for (int attempts = 1; ; attempts++) {
      List<RowResult> results = attempt.get();
      Optional<String> change = controls.change(incumbent);
      if (change.isEmpty()) {
        results.forEach(result -> looks.add(result.flagSet().flags(), result.trial()));
        return results;
      }
      results.forEach(result -> rows.discard(result.row()));
      if (!mayTryAgain(attempts)) {
        throw new MachineChanged(firstRow, change.get());
      }
    }
  }

  private boolean mayTryAgain(int attempts) {
    return attempts < ATTEMPTS && !shouldStartOver() && controls.awaitReturn(incumbent);
  }

  /** If the machine is faster now, the earlier rows are the spoilt ones. */
  private boolean shouldStartOver() {
    return !startedOver && controls.foundItFaster();
  }

  /** Measures one row on one start. It stays MEASURED where only a comparison can tell more. */
  private RowResult look(SweepTable.Role role, FlagSet flagSet, @Nullable Incumbent rival) {
    controls.letMemorySettle();
    int row = rows.next();
    boolean isCandidate = role == SweepTable.Role.CANDIDATE;
    Trial trial =
        runner.measure(row, flagSet.flags(), value -> isCandidate && isHopeless(value, rival));
    Optional<Decision> decision = settledByALook(flagSet, trial, rival, isCandidate);
    RowStatus status = decision.map(Decision::status).orElse(RowStatus.MEASURED);
    rows.add(role, flagSet, trial, status, decision.map(Decision::why).orElse(null));
    return new RowResult(row, flagSet, trial, status, null);
  }

  private boolean isHopeless(double value, @Nullable Incumbent rival) {
    return rival != null && controls.isFarBehind(value, rival.level());
  }

  private static Optional<Decision> barred(Trial trial) {
    if (trial.failure() != null) {
      return Decision.of(RowStatus.FAILED, trial.failure());
    }
    return Optional.ofNullable(trial.miss())
        .flatMap(miss -> Decision.of(RowStatus.INELIGIBLE, miss.firstLine()));
  }

  /** Without a rival, whatever candidate runs and meets the expectations wins. */
  private Optional<Decision> settledByALook(
      FlagSet flagSet, Trial trial, @Nullable Incumbent rival, boolean isCandidate) {
    if (barred(trial).isPresent()) {
      return barred(trial);
    }
    if (rival == null) {
      return isCandidate
          ? Decision.of(RowStatus.WON, "the first flags that run and meet the expectations")
          : Optional.empty();
    }
    if (flagSet.flags().equals(rival.flagSet().flags())) {
      return Decision.of(RowStatus.TIED, "no effect: the same flags as row " + rival.row());
    }
    if (trial.effect() != null && trial.effect().equals(rival.effect())) {
      return Decision.of(
          RowStatus.TIED, "it differs from row " + rival.row() + " only in flags without effect");
    }
    if (isCandidate
        && trial.disturbance() == null
        && trial.samples().stream().allMatch(value -> isHopeless(value, rival))) {
      return Decision.of(
          RowStatus.DROPPED,
          (plan.metric().higherIsBetter() ? "under half the " : "over twice the ")
              + plan.metric().label()
              + " of row "
              + rival.row());
    }
    return Optional.empty();
  }

  /** The decision has no comparison if the rival failed in it. */
  private Decision compare(
      int row, FlagSet flagSet, Incumbent rival, boolean isCandidate, double seconds) {
    controls.letMemorySettle();
    CandidateComparison comparison =
        runner.compare(row, flagSet.flags(), rival.flagSet().flags(), isCandidate, seconds);
    rows.spend(comparison.seconds());
    String why =
        comparison.failure() != null
            ? comparison.failure()
            : comparison.describe() + " against row " + rival.row();
    if (comparison.blamesTheIncumbent()) {
      disqualify(rival, "in the comparison of row " + row + ": " + why);
      return new Decision(
          isCandidate ? RowStatus.WON : RowStatus.MEASURED,
          "row " + rival.row() + " failed in their comparison",
          null);
    }
    return new Decision(comparison.status(), why, comparison);
  }

  /** Flags that crash cannot win, and are no control either. */
  private void disqualify(Incumbent rival, String cause) {
    rows.fail(rival.row(), cause);
    if (rival.equals(incumbent)) {
      incumbent = null;
    }
    if (rival.equals(first)) {
      first = null;
    }
  }

  private @Nullable Incumbent promote(RowResult result) {
    Trial trial = result.trial();
    CandidateComparison comparison = result.comparison();
    if (trial.failure() == null) {
      SpeedRange level =
          incumbent == null || comparison == null
              ? SpeedRange.of(plan.metric(), trial)
              : incumbent.level().succeededBy(trial, comparison.gain());
      incumbent =
          new Incumbent(result.flagSet(), result.row(), level, trial.miss(), trial.effect());
    }
    return incumbent;
  }

  private FlagSet edited(List<String> base, List<String> change) {
    List<String> wanted = editor.apply(base, change);
    return new FlagSet(change, wanted, editor.spell(wanted));
  }

  private static final class MachineChanged extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final int fromRow;

    MachineChanged(int fromRow, String how) {
      super(how);
      this.fromRow = fromRow;
    }
  }
}
