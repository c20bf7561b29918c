package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a search ended.
 *
 * @param winner the flags to run the test with, secrets included; null unless the verdict passed
 */
public record SweepResult(SweepRecord record, Verdict verdict, @Nullable List<String> winner) {
  private static final String SUBJECT = "sweep";

  /**
   * Says in the first line how many candidates the budget did not reach, and names them below it.
   */
  SweepResult withUntried(List<String> candidates) {
    if (candidates.isEmpty() || !verdict.passed()) {
      return this;
    }
    Verdict counted =
        verdict
            .adding(Numbers.count(candidates.size(), "candidate") + " untried")
            .followedBy(
                List.of(
                    "The budget ran out before these were tried: "
                        + String.join("; ", candidates)
                        + ". Raise budgetSeconds."));
    return new SweepResult(record, counted, winner);
  }

  static SweepResult allFailed(SweepTable rows) {
    return new SweepResult(
        rows.unfinished(null),
        Verdict.of(
            Outcome.VOID,
            SUBJECT,
            "every candidate failed, so the start was compared with nothing. See the rows' notes, and mend the stages."),
        null);
  }

  /** {@code confirmation} is null where the start failed. */
  static SweepResult won(
      SweepTable rows, Incumbent best, @Nullable CandidateComparison confirmation) {
    if (confirmation == null) {
      return passed(rows, best, null, "wins, and the start failed");
    }
    String how =
        (confirmation.status() == RowStatus.TIED
                ? "led the stages but only ties, at "
                : "wins, at ")
            + confirmation.describe()
            + " against the start in fresh runs";
    return passed(rows, best, confirmation, how);
  }

  static SweepResult unbeaten(SweepTable rows, Incumbent start, String why) {
    CandidateComparison itself = new CandidateComparison(RowStatus.TIED, 0, 0, 0, null, 0);
    return passed(rows, start, itself, "wins: " + why);
  }

  static SweepResult voided(SweepTable rows, int fromRow, String change) {
    String detail =
        "the machine changed at row "
            + fromRow
            + " and did not stay as it was: "
            + change
            + ". Stop what else uses it, then run the sweep again.";
    return new SweepResult(
        rows.unfinished(fromRow), Verdict.of(Outcome.VOID, SUBJECT, detail), null);
  }

  static SweepResult unconfirmed(SweepTable rows, int row) {
    String detail =
        "the winner did not hold up in row " + row + ": " + rows.all().get(row - 1).note();
    return new SweepResult(rows.unfinished(null), Verdict.of(Outcome.VOID, SUBJECT, detail), null);
  }

  /** No flags can win, and {@code miss} is why the start cannot. */
  static SweepResult barred(SweepTable rows, Verdict miss, String remark) {
    return new SweepResult(rows.unfinished(null), miss.followedBy(List.of(remark)), null);
  }

  private static SweepResult passed(
      SweepTable rows, Incumbent best, @Nullable CandidateComparison gain, String how) {
    List<String> flags = best.flagSet().flags();
    String pasted = rows.shown(flags);
    SweepRecord record =
        new SweepRecord(
            best.level().metric(),
            rows.all(),
            pasted,
            gain == null ? null : gain.gain(),
            gain == null ? null : gain.low(),
            gain == null ? null : gain.high(),
            null);
    List<String> detail = new ArrayList<>(List.of("Flags: " + (flags.isEmpty() ? "none" : pasted)));
    ties(rows, best).ifPresent(detail::add);
    Verdict verdict =
        Verdict.of(
                Outcome.PASS, SUBJECT, "row " + best.row() + " " + how + costInAnswers(rows, best))
            .followedBy(detail);
    return new SweepResult(record, verdict, flags);
  }

  private static String costInAnswers(SweepTable rows, Incumbent best) {
    SweepRecord.AnswerCost cost = rows.all().get(best.row() - 1).answers();
    return cost == null || !cost.beyondRounding()
        ? ""
        : ", but it changes the answers by more than rounding (divergence %s; @ExpectSameAnswers would bar it)"
            .formatted(AnswerJudge.number(cost.divergence()));
  }

  /** Every candidate after the winner's row was compared with the winner. */
  private static Optional<String> ties(SweepTable rows, Incumbent best) {
    String winner = rows.shown(best.flagSet().flags());
    return rows.all().stream()
        .skip(best.row())
        .filter(row -> row.status().equals(RowStatus.TIED.label()) && !row.flags().equals(winner))
        .map(row -> row.label() + " (row " + row.row() + ")")
        .reduce((some, next) -> some + ", " + next)
        .map(labels -> "Tied with it: " + labels);
  }
}
