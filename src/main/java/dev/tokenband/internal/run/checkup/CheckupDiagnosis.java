package dev.tokenband.internal.run.checkup;

import static java.util.stream.Collectors.toMap;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.judge.ComparisonJudge;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.TextTable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Words a compared check-up: the worst finding, the others, what differed, and a test to paste. */
final class CheckupDiagnosis {
  static final String SUBJECT = "check-up";
  private static final int MOST_NAMED = 4;

  private final CheckupScope scope;
  private final CheckupPlan plan;
  private final ComparisonResult result;
  private final ComparisonJudge judge;

  CheckupDiagnosis(CheckupScope scope, CheckupPlan plan, ComparisonResult result) {
    this.scope = scope;
    this.plan = plan;
    this.result = result;
    judge = new ComparisonJudge(result.comparison(), result.cells());
  }

  Verdict verdict() {
    if (result.cells().isEmpty()) {
      return Verdict.of(Outcome.VOID, SUBJECT, "a part could not be verified")
          .followedBy(result.verdicts().get(0).message().lines().toList());
    }
    return judge.with(Outcome.REGRESSION).stream()
        .findFirst()
        .map(this::regression)
        .or(() -> judge.with(Outcome.VOID).stream().findFirst().map(this::undecided))
        .orElseGet(this::pass);
  }

  private Verdict regression(ComparedCell worst) {
    Map<CheckupFigure, Double> losses =
        result.cells().stream()
            .filter(cell -> !cell.standing().perStart().isEmpty())
            .collect(toMap(CheckupDiagnosis::figureOf, CheckupDiagnosis::usualLoss, Math::max));
    String cause =
        WiderCause.of(figureOf(worst), worst.logRatio(), losses, result.comparison().detect())
            .map(wider -> wider + ", as in ")
            .orElse("");
    return Verdict.of(Outcome.REGRESSION, SUBJECT, cause + name(worst) + ": " + judge.change(worst))
        .followedBy(othersLike(worst, "Also worse"))
        .followedBy(judge.differences())
        .followedBy(List.of("To gate just this:"))
        .followedBy(
            GateSnippet.of(figureOf(worst).part(), scope, result.comparison().detect()).stream()
                .map(line -> "  " + line)
                .toList());
  }

  /**
   * That of the median round, since most figures have no interval yet that would show a wild one.
   */
  private static double usualLoss(ComparedCell cell) {
    return Estimate.logRatio(
        cell.standing().cell().metric(), Samples.median(cell.standing().perStart()));
  }

  private Verdict undecided(ComparedCell cell) {
    return Verdict.of(
            Outcome.VOID, SUBJECT, "undecided on " + name(cell) + ": " + judge.change(cell))
        .followedBy(othersLike(cell, "Also undecided"))
        .followedBy(judge.advice(result.secondsPerRound()))
        .followedBy(result.advice());
  }

  private Verdict pass() {
    double detect = result.comparison().detect();
    ComparedCell leastSeen =
        Collections.min(
            result.cells(), Comparator.comparingInt(cell -> cell.standing().perStart().size()));
    List<Double> wider =
        result.cells().stream()
            .map(cell -> cell.standing().question().size())
            .filter(limit -> limit > detect)
            .sorted()
            .toList();
    String detail =
        "of %s, none is worse than on %s by its limit: %s%s. It reached %s (%s %s; %s%s)"
            .formatted(
                Numbers.count(result.cells().size(), "figure"),
                result.comparison().against(),
                ChangeText.limit(detect),
                wider.isEmpty()
                    ? ""
                    : ", or up to %s for %s with tiny values"
                        .formatted(ChangeText.limit(wider.get(wider.size() - 1)), wider.size()),
                plan.reach(),
                leastSeen.standing().perStart().size(),
                leastSeen.standing().slowStarts() == null ? "rounds" : "starts",
                ComparisonJudge.cover(leastSeen),
                plan.stallPart().map(part -> ", and stalls in " + part.title).orElse(""));
    Verdict pass = Verdict.of(Outcome.PASS, SUBJECT, detail).followedBy(plan.beyond());
    return result.verdicts().stream()
        .map(Verdict::warning)
        .filter(Objects::nonNull)
        .findFirst()
        .map(pass::warnedBy)
        .orElse(pass);
  }

  private static CheckupFigure figureOf(ComparedCell cell) {
    return CheckupFigure.of(cell.standing().cell());
  }

  private static String name(ComparedCell cell) {
    return figureOf(cell).part().title + " (" + cell.figure() + ")";
  }

  private List<String> othersLike(ComparedCell first, String lead) {
    List<ComparedCell> others = judge.with(first.outcome()).stream().skip(1).toList();
    Stream<String> named =
        others.stream()
            .limit(MOST_NAMED)
            .map(
                cell ->
                    lead
                        + ": "
                        + name(cell)
                        + (cell.standing().perStart().isEmpty() ? "" : ": " + change(cell)));
    return Stream.concat(
            named,
            others.size() > MOST_NAMED
                ? Stream.of("The report has " + (others.size() - MOST_NAMED) + " more.")
                : Stream.empty())
        .toList();
  }

  private static String change(ComparedCell cell) {
    Metric metric = cell.standing().cell().metric();
    return ChangeText.of(metric, Estimate.slowdown(metric, cell.logRatio()), 1);
  }

  String table() {
    TextTable table =
        new TextTable()
            .row("part", "figure", "under test", "reference", "change", "limit", "finding");
    for (ComparedCell cell : result.cells()) {
      Metric metric = cell.standing().cell().metric();
      boolean seen = !cell.standing().perStart().isEmpty();
      table.row(
          figureOf(cell).part().title,
          cell.figure(),
          seen ? cell.shown(cell.candidate()) + " " + metric.unit() : "",
          seen ? cell.shown(cell.reference()) : "",
          seen ? change(cell) : "",
          ChangeText.limit(cell.standing().question().size()),
          cell.outcome() == Outcome.VOID ? "undecided" : cell.outcome().label());
    }
    return table.render("  ").stripTrailing();
  }
}
