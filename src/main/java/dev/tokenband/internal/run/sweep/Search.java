package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tries each candidate against the best flags so far. A result counts only once the control after
 * it has found the machine unchanged.
 */
public final class Search {
  private static final int ATTEMPTS = 3;

  private final SweepPlan plan;
  private final FlagEditor editor;
  private final TrialRunner runner;
  private final SweepTable rows;
  private final ControlRuns controls;

  /** Null until some flags have run. */
  private @Nullable Incumbent incumbent;

  /** The start, unless it has failed. */
  private @Nullable Incumbent first;

  private final List<String> untried = new ArrayList<>();
  private boolean startedOver;

  /** One row's measurements. {@code comparison} is null where none was needed. */
  private record RowResult(
      int row, Trial trial, RowStatus status, @Nullable CandidateComparison comparison) {}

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
    controls = new ControlRuns(runner, rows);
  }

  /**
   * Runs every stage, and confirms the winner.
   *
   * @throws TokenbandException if neither the start nor any candidate could be measured
   */
  public SweepResult run(List<String> startFlags) {
    FlagSet start = edited(List.of(), startFlags);
    RowResult opening = measureRow(SweepTable.Role.START, start, null);
    Verdict miss = opening.trial().miss();
    // A wrong set-up ends any test, and a sensor that the start lacks is absent for all.
    if (miss != null && (opening.trial().samples().isEmpty() || miss.outcome() == Outcome.VOID)) {
      return SweepResult.barred(
          rows, miss, "That is the sweep's start, so no candidate was tried.");
    }
    first = promote(start, opening);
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
        rows.startOver();
        return run(startFlags);
      }
      return SweepResult.voided(rows, e.fromRow, String.valueOf(e.getMessage()));
    }
  }

  /** A stage's candidates are alternatives, so each edits the flags that the stage began with. */
  private void runStage(int stage, FlagSet base) {
    for (SweepPlan.Candidate candidate : plan.stages().get(stage - 1)) {
      FlagSet challenger = edited(base.wanted(), candidate.words());
      // The budget ends the search only once some flags can win; until then the test would fail.
      if (rows.secondsLeft() <= 0 && rival() != null) {
        untried.add(rows.shown(candidate.words()));
        continue;
      }
      rows.beginCandidate(stage, challenger);
      RowResult result =
          controlled(() -> measureRow(SweepTable.Role.CANDIDATE, challenger, rival()));
      if (result.status() == RowStatus.WON) {
        promote(challenger, result);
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
      return SweepResult.unbeaten(
          rows,
          best,
          rows.allCandidatesFailed()
              ? "Every candidate failed, so the start was compared with nothing. See the rows' notes."
              : null);
    }
    rows.say("confirms the winner with fresh runs");
    RowResult result =
        controlled(() -> measureRow(SweepTable.Role.CONFIRMATION, best.flagSet(), first));
    if (result.status() == RowStatus.FAILED || result.status() == RowStatus.INELIGIBLE) {
      return SweepResult.unconfirmed(rows, result.row());
    }
    boolean lost = result.status() == RowStatus.LOST || result.status() == RowStatus.DROPPED;
    return lost && start != null && start.miss() == null
        ? SweepResult.unbeaten(rows, start, "The stages' winner lost to the start in fresh runs.")
        : SweepResult.won(rows, best, result.comparison());
  }

  /** Repeats a row until the control after it finds the machine unchanged. */
  private RowResult controlled(Supplier<RowResult> attempt) {
    int firstRow = rows.next();
    for (int attempts = 1; ; attempts++) {
      RowResult result = attempt.get();
      Optional<String> change = controls.change(incumbent);
      if (change.isEmpty()) {
        return result;
      }
      rows.discard(result.row());
      if (attempts == ATTEMPTS || shouldStartOver() || !controls.awaitReturn(incumbent)) {
        throw new MachineChanged(firstRow, change.get());
      }
    }
  }

  /** If the machine is faster now, the earlier rows are the spoilt ones. */
  private boolean shouldStartOver() {
    return !startedOver && controls.foundItFaster();
  }

  /** Measures one row. Without a rival, whatever runs and meets the expectations wins. */
  private RowResult measureRow(SweepTable.Role role, FlagSet flagSet, @Nullable Incumbent rival) {
    controls.letMemorySettle();
    int row = rows.next();
    boolean isCandidate = role == SweepTable.Role.CANDIDATE;
    DoublePredicate hopeless =
        value -> isCandidate && rival != null && controls.isFarBehind(value, rival.level());
    Trial trial = runner.measure(row, flagSet.flags(), hopeless);
    Verdict miss = trial.miss();
    CandidateComparison comparison = null;
    RowStatus status;
    String why;
    if (trial.failure() != null) {
      status = RowStatus.FAILED;
      why = trial.failure();
    } else if (miss != null) {
      status = RowStatus.INELIGIBLE;
      why = miss.message().lines().findFirst().orElse("");
    } else if (rival == null) {
      status = isCandidate ? RowStatus.WON : RowStatus.MEASURED;
      why = isCandidate ? "the first flags that run and meet the expectations" : null;
    } else if (flagSet.flags().equals(rival.flagSet().flags())) {
      status = RowStatus.TIED;
      why = "no effect: the same flags as row " + rival.row();
    } else if (trial.effect() != null && trial.effect().equals(rival.effect())) {
      status = RowStatus.TIED;
      why = "it differs from row " + rival.row() + " only in flags without effect";
    } else if (trial.disturbance() == null && trial.samples().stream().allMatch(hopeless::test)) {
      status = RowStatus.DROPPED;
      why =
          (plan.metric().higherIsBetter() ? "under half the " : "over twice the ")
              + plan.metric().label()
              + " of row "
              + rival.row();
    } else {
      controls.letMemorySettle();
      comparison =
          runner.compare(
              row, flagSet.flags(), rival.flagSet().flags(), isCandidate, rows.secondsFor(role));
      rows.spend(comparison.seconds());
      status = comparison.status();
      why =
          comparison.failure() != null
              ? comparison.failure()
              : comparison.describe() + " against row " + rival.row();
      if (comparison.blamesTheIncumbent()) {
        disqualify(rival, "in the comparison of row " + row + ": " + why);
        status = isCandidate ? RowStatus.WON : RowStatus.MEASURED;
        why = "row " + rival.row() + " failed in their comparison";
        comparison = null;
      }
    }
    rows.add(role, flagSet, trial, status, why);
    return new RowResult(row, trial, status, comparison);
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

  private @Nullable Incumbent promote(FlagSet flagSet, RowResult result) {
    Trial trial = result.trial();
    CandidateComparison comparison = result.comparison();
    if (trial.failure() == null) {
      SpeedRange level =
          incumbent == null || comparison == null
              ? SpeedRange.of(plan.metric(), trial)
              : incumbent.level().succeededBy(trial, comparison.gain());
      incumbent = new Incumbent(flagSet, result.row(), level, trial.miss(), trial.effect());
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
