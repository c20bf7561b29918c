package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that the machine is still the one that the sweep began on. */
final class ControlRuns {
  /** A driver takes a moment to free a dead process's memory. */
  private static final int MEMORY_LOOKS = 10;

  private static final double MEMORY_LOOK_S = 0.5;

  /** In trials, so that a sweep of hours waits longer than one of seconds. */
  private static final List<Integer> WAITS = List.of(1, 4, 10);

  private static final double SHORTEST_WAIT_S = 2;

  /** A shared host can flip between two speeds within seconds, and short trials see only one. */
  private static final double SECOND_LOOK_S = 5;

  private final TrialRunner runner;
  private final SweepTable rows;
  private final FirstLooks looks;
  private final FreeMemory idle;
  private @Nullable SpeedRange latest;
  private boolean faster;

  ControlRuns(TrialRunner runner, SweepTable rows, FirstLooks looks) {
    this.runner = runner;
    this.looks = looks;
    this.rows = rows;
    idle = runner.memory();
  }

  /** How the machine has changed, if it has. Without an incumbent, only memory can tell. */
  Optional<String> change(@Nullable Incumbent incumbent) {
    Optional<String> leftover = leftoverMemory();
    if (incumbent == null) {
      return leftover;
    }
    SpeedRange level = incumbent.level();
    List<String> flags = incumbent.flagSet().flags();
    Trial control = runner.measure(rows.next(), flags, value -> false);
    if (leftover.isEmpty() && level.changeIn(control).isPresent()) {
      rows.spend(control.seconds());
      // One odd start is noise.
      control =
          runner.measureUntil(
              rows.next(), flags, trial -> level.changeIn(trial).isEmpty(), SECOND_LOOK_S);
    }
    Optional<String> change =
        Stream.concat(level.changeIn(control).stream(), leftover.stream())
            .reduce((speed, memory) -> speed + "; " + memory);
    rows.add(
        SweepTable.Role.CONTROL,
        incumbent.flagSet(),
        control,
        change.isEmpty() ? RowStatus.STEADY : RowStatus.CHANGED,
        change.isEmpty() ? level.speedUpIn(control).orElse(null) : change.get());
    faster = level.isFarBehind(control);
    if (change.isEmpty()) {
      latest = SpeedRange.of(level.metric(), control);
      looks.add(flags, control);
    }
    return change;
  }

  /** Whether the last control found the machine much faster, so that waiting would be no cure. */
  boolean foundItFaster() {
    return faster;
  }

  /** Whether a value is far behind both that level and the latest control, which may be lower. */
  boolean isFarBehind(double value, SpeedRange level) {
    return level.isFarAheadOf(value) && (latest == null || latest.isFarAheadOf(value));
  }

  /** Whether the machine came back within a bounded wait. */
  boolean awaitReturn(@Nullable Incumbent incumbent) {
    double unit = Math.max(SHORTEST_WAIT_S, incumbent == null ? 0 : incumbent.level().seconds());
    for (int trials : WAITS) {
      rows.say("waits " + Numbers.duration(trials * unit) + " for the machine to be as it was");
      runner.pause(trials * unit);
      if (change(incumbent).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Before a server starts. Memory that stays away is for the next control to report. */
  void letMemorySettle() {
    var unused = leftoverMemory();
  }

  /** Waits briefly for memory to be back at its idle level, and says how it is not. */
  private Optional<String> leftoverMemory() {
    Optional<String> leftover = runner.memory().notBackAt(idle);
    for (int look = 1; leftover.isPresent() && look < MEMORY_LOOKS; look++) {
      runner.pause(MEMORY_LOOK_S);
      leftover = runner.memory().notBackAt(idle);
    }
    return leftover;
  }
}
