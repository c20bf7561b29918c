package dev.tokenband.internal.core.judge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.AnswerRecord.Allowance;
import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.core.result.AnswerRecord.Place;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Words what a comparison of answers found. */
public final class AnswerJudge {
  public static final String SUBJECT = "answers";

  private static final double SMALLEST_SHOWN = 1e-4;

  private final AnswerRecord found;

  public AnswerJudge(AnswerRecord found) {
    this.found = found;
  }

  /** Empty where nothing was judged, and the test did not ask for that. */
  public Optional<Verdict> verdict(AnswerPlan plan, List<String> differences) {
    if (found.failed()) {
      return Optional.of(
          Verdict.of(Outcome.REGRESSION, SUBJECT, summary())
              .followedBy(evidence())
              .followedBy(differences)
              .followedBy(List.of(acceptance())));
    }
    boolean asksTooMuchOfText =
        found.basis() == Basis.TEXT
            && found.figures().stream()
                .noneMatch(each -> Objects.equals(each.limit(), plan.maxDivergence()));
    if (plan.declared() && (found.basis() == Basis.NONE || asksTooMuchOfText)) {
      return Optional.of(
          Verdict.of(Outcome.VOID, SUBJECT, summary())
              .followedBy(
                  List.of(
                      "@ExpectSameAnswers needs servers of one vocabulary, and probabilities from one of them. Turn off speculative decoding on the reference, or remove the annotation.")));
    }
    return found.basis() == Basis.NONE || found.allowance() == Allowance.ANYTHING
        ? Optional.empty()
        : Optional.of(Verdict.of(Outcome.PASS, SUBJECT, summary()));
  }

  /** One line that stands alone. */
  public String summary() {
    AnswerRecord.Figure worst = found.headline().orElse(null);
    if (worst == null) {
      return "not compared, since " + requireNonNullElse(found.remark(), "too few were given");
    }
    String claim;
    if (found.failed()) {
      claim = "they differ from those of %s %s".formatted(found.against(), where());
    } else if (found.allowance() == Allowance.ANYTHING) {
      claim = "not judged, since " + found.against() + " has another model";
    } else if (found.basis() == Basis.TEXT) {
      claim = "they are not broken, as far as their text shows beside that of " + found.against();
    } else if (found.beyondRounding()) {
      claim = "they differ from those of " + found.against() + " by more than rounding";
    } else {
      claim = "they are those of " + found.against() + ", but for rounding";
    }
    return "%s: divergence %s (95%% interval %s)%s; %s, by %s%s"
        .formatted(
            claim,
            number(worst.divergence())
                + (claim.endsWith(worst.place().words()) ? "" : " " + worst.place().words()),
            interval(worst),
            worst.limit() == null ? "" : ", limit " + number(worst.limit()),
            Numbers.count(
                found.figures().stream().mapToInt(AnswerRecord.Figure::answers).sum(), "answer"),
            basis(),
            found.failed() || found.remark() == null ? "" : "; " + found.remark());
  }

  private String basis() {
    return switch (found.basis()) {
      case BOTH_SIDES -> "the probabilities of both sides";
      case ONE_SIDE -> "the probabilities of one side";
      case TEXT, NONE -> "their text alone";
      case VALUES -> "their values";
    };
  }

  /** Long texts are read through the cache too, so a fault of the cache explains one at depth. */
  private String where() {
    List<Place> places =
        found.figures().stream()
            .filter(AnswerRecord.Figure::exceeded)
            .map(AnswerRecord.Figure::place)
            .collect(toCollection(ArrayList::new));
    if (places.contains(Place.SHORT)) {
      return "even " + Place.SHORT.words();
    }
    if (places.contains(Place.CACHED)) {
      places.removeAll(List.of(Place.DEPTH, Place.OWN));
    }
    boolean soundElsewhere =
        found.figures().stream()
            .anyMatch(each -> each.place() == Place.SHORT && !each.beyondRounding());
    return (soundElsewhere ? "only " : "most ")
        + places.stream().map(Place::words).collect(joining(" and "));
  }

  private List<String> evidence() {
    TextTable table =
        new TextTable()
            .row("where", "divergence", "95% interval", "limit", "same tokens", "answers");
    for (AnswerRecord.Figure figure : found.figures()) {
      table.row(
          figure.place().words(),
          number(figure.divergence()),
          interval(figure),
          figure.limit() == null ? "" : number(figure.limit()),
          figure.sameTokens() == null ? "" : Numbers.percent(figure.sameTokens(), 0),
          String.valueOf(figure.answers()));
    }
    List<String> lines = new ArrayList<>(table.render("").lines().toList());
    lines.add(
        "The floor is %s: by that much the reference differs from itself, in a batch or behind a cached prompt."
            .formatted(number(found.floor())));
    if (found.remark() != null) {
      lines.add("Note that " + found.remark() + ".");
    }
    AnswerRecord.Worst worst = found.worst();
    if (worst != null) {
      lines.add("The worst answer is that to: " + TextTable.oneLine(worst.question()));
      if (worst.reference() != null && worst.candidate() != null) {
        lines.add("  reference:  " + quoted(worst.reference()));
        lines.add("  under test: " + quoted(worst.candidate()));
      }
    }
    return lines;
  }

  private static String quoted(String text) {
    return TextTable.oneLine(Json.line(text));
  }

  /** Divergence has no direction: a build that mends a fault differs too. */
  private String acceptance() {
    double highest =
        found.figures().stream()
            .filter(each -> each.exceeded() || each.place() != Place.ENDING)
            .mapToDouble(AnswerRecord.Figure::high)
            .max()
            .orElseThrow();
    String limit = rounded(highest, RoundingMode.UP);
    return "If the new answers are right, accept them with @ExpectSameAnswers(maxDivergence = %s), or --max-divergence %s."
        .formatted(limit, limit);
  }

  private static String interval(AnswerRecord.Figure figure) {
    return number(figure.low()) + " to " + number(figure.high());
  }

  /** To two digits. */
  public static String number(double divergence) {
    return divergence < SMALLEST_SHOWN ? "0" : rounded(divergence, RoundingMode.HALF_UP);
  }

  private static String rounded(double value, RoundingMode mode) {
    return BigDecimal.valueOf(value)
        .round(new MathContext(2, mode))
        .stripTrailingZeros()
        .toPlainString();
  }
}
