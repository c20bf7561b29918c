package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.llama.FlagEditor;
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
  private final TrialRunner lab;
  private final SweepTable rows;
  private final ControlRuns controls;

  /** Null until some flags have run. */
  private @Nullable Incumbent incumbent;

  /** The start, unless it has failed. */
  private @Nullable Incumbent first;

  private final List<String> untried = new ArrayList<>();
  private boolean startedOver;

  /** One row's measurements. {@code duel} is null where none was needed. */
  private record Bout(int row, Trial trial, RowStatus status, @Nullable CandidateComparison duel) {}

  /** {@code listener} hears the table after every change. */
  public Search(
      SweepPlan plan,
      FlagEditor editor,
      TrialRunner lab,
      Secrets secrets,
      Progress progress,
      Consumer<SweepRecord> listener) {
    this.plan = plan;
    this.editor = editor;
    this.lab = lab;
    rows = new SweepTable(plan, secrets, progress, listener);
    controls = new ControlRuns(lab, rows);
  }

  /**
   * Runs every stage, and confirms the winner.
   *
   * @throws TokenbandException if neither the start nor any candidate could be measured
   */
  public SweepResult run(List<String> startFlags) {
    FlagSet start = entrant(List.of(), startFlags);
    Bout opening = bout(SweepTable.Role.START, start, null);
    Verdict miss = opening.trial().miss();
    // A wrong set-up ends any test, and a sensor that the start lacks is absent for all.
    if (miss != null && (opening.trial().samples().isEmpty() || miss.outcome() == Outcome.VOID)) {
      return SweepResult.barred(
          rows, miss, "That is the sweep's start, so no candidate was tried.");
    }
    first = promote(start, opening);
    try {
      for (int stage = 1; stage <= plan.stages().size(); stage++) {
        runStage(stage, incumbent == null ? start : incumbent.entrant());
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
      FlagSet challenger = entrant(base.wanted(), candidate.words());
      // Without flags that can win, stopping would blame the start for what a candidate may cure.
      if (rows.secondsLeft() <= 0 && rival() != null) {
        untried.add(rows.shown(candidate.words()));
        continue;
      }
      rows.beginCandidate(stage, challenger);
      Bout bout = controlled(() -> bout(SweepTable.Role.CANDIDATE, challenger, rival()));
      if (bout.status() == RowStatus.WON) {
        promote(challenger, bout);
      }
    }
  }

  private @Nullable Incumbent rival() {
    return incumbent == null || incumbent.miss() != null ? null : incumbent;
  }

  private SweepResult conclude(@Nullable Incumbent start, Incumbent best) {
    Verdict miss = best.miss();
    if (miss != null) {
      return SweepResult.barred(
          rows, miss, "That is the sweep's start. No candidate met the expectations either.");
    }
    if (start != null && start.entrant().flags().equals(best.entrant().flags())) {
      return SweepResult.unbeaten(
          rows,
          best,
          rows.allCandidatesFailed()
              ? "Every candidate failed, so the start was compared with nothing. See the rows' notes."
              : null);
    }
    rows.say("confirms the winner with fresh runs");
    Bout bout = controlled(() -> bout(SweepTable.Role.CONFIRMATION, best.entrant(), first));
    if (bout.status() == RowStatus.FAILED || bout.status() == RowStatus.INELIGIBLE) {
      return SweepResult.unconfirmed(rows, bout.row());
    }
    boolean lost = bout.status() == RowStatus.LOST || bout.status() == RowStatus.DROPPED;
    return lost && start != null && start.miss() == null
        ? SweepResult.unbeaten(rows, start, "The stages' winner lost to the start in fresh runs.")
        : SweepResult.won(rows, best, bout.duel());
  }

  private Bout controlled(Supplier<Bout> attempt) {
    int firstRow = rows.next();
    for (int attempts = 1; ; attempts++) {
      Bout bout = attempt.get();
      Optional<String> change = controls.change(incumbent);
      if (change.isEmpty()) {
        return bout;
      }
      rows.discard(bout.row());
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
  private Bout bout(SweepTable.Role role, FlagSet entrant, @Nullable Incumbent rival) {
    controls.letMemorySettle();
    int row = rows.next();
    boolean isCandidate = role == SweepTable.Role.CANDIDATE;
    DoublePredicate hopeless =
        value -> isCandidate && rival != null && controls.isFarBehind(value, rival.level());
    Trial trial = lab.measure(row, entrant.flags(), hopeless);
    Verdict miss = trial.miss();
    CandidateComparison duel = null;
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
    } else if (entrant.flags().equals(rival.entrant().flags())) {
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
      duel =
          lab.compare(
              row, entrant.flags(), rival.entrant().flags(), isCandidate, rows.secondsFor(role));
      rows.spend(duel.seconds());
      status = duel.status();
      why =
          duel.failure() != null ? duel.failure() : duel.describe() + " against row " + rival.row();
      if (duel.blamesTheIncumbent()) {
        disqualify(rival, "in the comparison of row " + row + ": " + why);
        status = isCandidate ? RowStatus.WON : RowStatus.MEASURED;
        why = "row " + rival.row() + " failed in their comparison";
        duel = null;
      }
    }
    rows.add(role, entrant, trial, status, why);
    return new Bout(row, trial, status, duel);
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

  private @Nullable Incumbent promote(FlagSet entrant, Bout bout) {
    Trial trial = bout.trial();
    CandidateComparison duel = bout.duel();
    if (trial.failure() == null) {
      SpeedRange level =
          incumbent == null || duel == null
              ? SpeedRange.of(plan.metric(), trial)
              : incumbent.level().succeededBy(trial, duel.gain());
      incumbent = new Incumbent(entrant, bout.row(), level, trial.miss(), trial.effect());
    }
    return incumbent;
  }

  private FlagSet entrant(List<String> base, List<String> change) {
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
