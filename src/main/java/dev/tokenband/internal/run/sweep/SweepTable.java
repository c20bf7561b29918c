package dev.tokenband.internal.run.sweep;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sweep's table. Each change goes to the listener at once, and each row to the console. */
final class SweepTable {
  /** A guess for the first candidate: its trial, a comparison and a control. */
  private static final int TRIALS_PER_CANDIDATE = 6;

  private final SweepPlan plan;
  private final Secrets secrets;
  private final Progress progress;
  private final Consumer<SweepRecord> listener;
  private final List<SweepRecord.Row> rows = new ArrayList<>();
  // Later rows carry the start's and the winners' flags, and need not repeat their notes.
  private final Set<String> inheritedNotes = new HashSet<>();
  private final int candidates;
  private int stage;
  private int begun;
  private double startSeconds;
  private double seconds;
  private double expectedEnd;
  private double secondsBeforeStartingOver;

  enum Role {
    START,
    CANDIDATE,
    CONTROL,
    CONFIRMATION
  }

  SweepTable(SweepPlan plan, Secrets secrets, Progress progress, Consumer<SweepRecord> listener) {
    this.plan = plan;
    this.secrets = secrets;
    this.progress = progress;
    this.listener = listener;
    candidates = plan.stages().stream().mapToInt(List::size).sum();
  }

  int next() {
    return rows.size() + 1;
  }

  void beginCandidate(int inStage, FlagSet flagSet) {
    if (inStage != stage) {
      // Comparisons follow a stage's first looks, so only whole stages say what a candidate takes.
      double each =
          begun == 0 ? startSeconds * TRIALS_PER_CANDIDATE : (seconds - startSeconds) / begun;
      expectedEnd = seconds + each * (candidates - begun + 1);
    }
    stage = inStage;
    begun++;
    say(
        "stage "
            + stage
            + " of "
            + plan.stages().size()
            + ", candidate "
            + begun
            + " of "
            + candidates
            + ", about "
            + Numbers.duration(Math.max(startSeconds, expectedEnd - seconds))
            + " left: "
            + shown(flagSet.change()));
  }

  /** What is left of the budget; infinite without one. */
  double secondsLeft() {
    return plan.budgetSeconds() == 0
        ? Double.POSITIVE_INFINITY
        : plan.budgetSeconds() - seconds - secondsBeforeStartingOver;
  }

  /**
   * For one comparison: an equal share with those that may follow and the confirmation, once the
   * first looks of later stages are provided for.
   */
  double secondsForComparison(int moreInThisStage) {
    int later = candidates - begun;
    return (secondsLeft() - later * startSeconds) / (moreInThisStage + later + 2);
  }

  void spend(double more) {
    seconds += more;
  }

  void add(Role role, FlagSet flagSet, Trial trial, RowStatus status, @Nullable String why) {
    spend(trial.seconds());
    if (role == Role.START) {
      startSeconds = seconds;
    }
    String name = role.name().toLowerCase(Locale.ROOT);
    Stream<String> news = trial.notes().stream().filter(text -> !inheritedNotes.contains(text));
    Stream<String> disturbed =
        Stream.ofNullable(trial.disturbance()).map(how -> "disturbed: " + how);
    String note =
        Stream.of(Stream.ofNullable(why), news, disturbed)
            .flatMap(part -> part)
            .collect(joining("; "));
    if (role == Role.START || status == RowStatus.WON) {
      inheritedNotes.addAll(trial.notes());
    }
    boolean failed = status == RowStatus.FAILED;
    SweepRecord.Row row =
        new SweepRecord.Row(
            next(),
            stage,
            name,
            role == Role.CANDIDATE ? shown(flagSet.change()) : name,
            shown(flagSet.flags()),
            status.label(),
            failed ? null : trial.mean(),
            failed ? List.of() : trial.samples(),
            trial.rssMib(),
            trial.vramMib(),
            note.isEmpty() ? null : secrets.mask(note),
            role == Role.CONTROL ? null : trial.answers());
    rows.add(row);
    listener.accept(unfinished(null));
    say(describe(row));
  }

  /** Gives a row that has had its first look the outcome of its comparison. */
  void settle(int number, Trial trial, RowStatus status, String why) {
    if (status == RowStatus.WON) {
      inheritedNotes.addAll(trial.notes());
    }
    String note = rows.get(number - 1).note();
    replace(number, status, secrets.mask(why) + (note == null ? "" : "; " + note));
    say(describe(rows.get(number - 1)));
  }

  /** Keeps the row's figures, but takes back what it decided. */
  void discard(int number) {
    revise(number, RowStatus.VOID, "the machine changed");
  }

  /** For flags that ran at first, and failed later. */
  void fail(int number, String cause) {
    revise(number, RowStatus.FAILED, secrets.mask(cause));
    say(describe(rows.get(number - 1)));
  }

  private void revise(int number, RowStatus status, String why) {
    SweepRecord.Row row = rows.get(number - 1);
    String note = why + "; it had ended as " + row.status();
    replace(number, status, row.note() == null ? note : note + ": " + row.note());
  }

  private void replace(int number, RowStatus status, String note) {
    SweepRecord.Row row = rows.get(number - 1);
    rows.set(
        number - 1,
        new SweepRecord.Row(
            row.row(),
            row.stage(),
            row.role(),
            row.label(),
            row.flags(),
            status.label(),
            row.value(),
            row.samples(),
            row.rssMib(),
            row.vramMib(),
            note,
            row.answers()));
    listener.accept(unfinished(null));
  }

  void startOver() {
    say("starts over: the rows so far were measured on a slower machine");
    for (SweepRecord.Row row : all()) {
      if (!row.status().equals(RowStatus.VOID.label())
          && !row.status().equals(RowStatus.CHANGED.label())) {
        discard(row.row());
      }
    }
    stage = 0;
    begun = 0;
    secondsBeforeStartingOver += seconds;
    seconds = 0;
    inheritedNotes.clear();
  }

  boolean allCandidatesFailed() {
    List<SweepRecord.Row> tried =
        rows.stream()
            .filter(
                row ->
                    row.role().equalsIgnoreCase(Role.CANDIDATE.name())
                        && !row.status().equals(RowStatus.VOID.label()))
            .toList();
    return !tried.isEmpty()
        && tried.stream().allMatch(row -> row.status().equals(RowStatus.FAILED.label()));
  }

  List<SweepRecord.Row> all() {
    return List.copyOf(rows);
  }

  SweepRecord unfinished(@Nullable Integer voidFromRow) {
    return new SweepRecord(plan.metric(), all(), null, null, null, null, voidFromRow);
  }

  String shown(List<String> words) {
    // The mark of a removal needs no quotes, since labels are not for a shell.
    return Words.join(secrets.mask(words)).replaceAll("(^| )'(!-[\\w.-]+)'", "$1$2");
  }

  void say(String line) {
    progress.status(TextTable.oneLine("Sweep " + secrets.mask(line)));
  }

  private String describe(SweepRecord.Row row) {
    Double value = row.value();
    return "row "
        + row.row()
        + " ("
        + row.label()
        + "): "
        + (value == null ? "" : Numbers.fixed(value, 2) + " " + plan.metric().unit() + ", ")
        + (row.answers() == null
            ? ""
            : "divergence " + AnswerJudge.number(row.answers().divergence()) + ", ")
        + row.status()
        + (row.note() == null ? "" : ": " + row.note());
  }
}
