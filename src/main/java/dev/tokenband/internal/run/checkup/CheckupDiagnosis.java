package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNull;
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
import dev.tokenband.internal.support.TextTable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Words a compared check-up: the worst finding, a table of all, what differed, and a test to paste.
 */
final class CheckupDiagnosis {
  static final String SUBJECT = "check-up";

  private final CheckupPlan plan;
  private final ComparisonResult result;

  CheckupDiagnosis(CheckupPlan plan, ComparisonResult result) {
    this.plan = plan;
    this.result = result;
  }

  Verdict verdict() {
    if (result.cells().isEmpty()) {
      Verdict unusable = result.verdicts().get(0);
      return Verdict.of(Outcome.VOID, SUBJECT, "a part could not be verified")
          .followedBy(unusable.message().lines().toList());
    }
    ComparisonJudge judge = new ComparisonJudge(result.comparison(), result.cells());
    List<ComparedCell> slower = judge.with(Outcome.REGRESSION);
    List<ComparedCell> undecided = judge.with(Outcome.VOID);
    if (!slower.isEmpty()) {
      ComparedCell worst = likeliestCause(slower);
      CheckupPart part = partOf(worst);
      String cause = widerCause(worst).map(wider -> wider + ", as in ").orElse("");
      return Verdict.of(
              Outcome.REGRESSION, SUBJECT, cause + name(worst) + ": " + judge.change(worst))
          .followedBy(table())
          .followedBy(judge.differences())
          .followedBy(List.of("To gate just this:"))
          .followedBy(
              GateSnippet.of(part, requireNonNull(plan.experiments().get(part)), worst.standing())
                  .stream()
                  .map(line -> "  " + line)
                  .toList());
    }
    if (!undecided.isEmpty()) {
      return Verdict.of(
              Outcome.VOID,
              SUBJECT,
              "undecided on " + name(undecided.get(0)) + ": " + judge.change(undecided.get(0)))
          .followedBy(table())
          .followedBy(judge.advice(result.secondsPerRound()))
          .followedBy(result.advice());
    }
    ComparedCell leastSeen =
        Collections.min(
            result.cells(), Comparator.comparingInt(cell -> cell.standing().perStart().size()));
    Verdict pass =
        Verdict.of(
                Outcome.PASS,
                SUBJECT,
                "none of %s is worse than on %s (%s %s; %s)"
                    .formatted(
                        Numbers.count(result.cells().size(), "figure"),
                        result.comparison().against(),
                        result.comparison().starts(),
                        leastSeen.standing().slowStarts() == null ? "rounds" : "starts",
                        ComparisonJudge.cover(leastSeen)))
            .followedBy(table());
    return result.verdicts().stream()
        .map(Verdict::warning)
        .filter(Objects::nonNull)
        .findFirst()
        .map(pass::warnedBy)
        .orElse(pass);
  }

  /** The worst finding, unless that of a plainer part explains it. */
  private ComparedCell likeliestCause(List<ComparedCell> slower) {
    ComparedCell worst = slower.get(0);
    Set<CheckupPart> plainer = figureOf(worst).plainerParts();
    return slower.stream()
        .filter(cell -> plainer.contains(partOf(cell)))
        .filter(cell -> WiderCause.explains(cell.logRatio(), worst.logRatio()))
        .findFirst()
        .orElse(worst);
  }

  private Optional<String> widerCause(ComparedCell finding) {
    Map<CheckupPart, Double> losses =
        result.cells().stream()
            .filter(cell -> !figureOf(cell).isShortWait())
            .collect(toMap(this::partOf, ComparedCell::logRatio, Math::max));
    double proved =
        Estimate.logRatio(
            finding.standing().cell().metric(),
            requireNonNull(finding.standing().estimate()).low());
    return figureOf(finding).isShortWait()
        ? WiderCause.ofWait(partOf(finding), finding.logRatio(), losses)
        : WiderCause.of(partOf(finding), finding.logRatio(), proved, losses);
  }

  private CheckupFigure figureOf(ComparedCell cell) {
    return plan.figureOf(cell.standing().cell());
  }

  private CheckupPart partOf(ComparedCell cell) {
    return plan.partOf(cell.standing().cell());
  }

  private String name(ComparedCell cell) {
    return partOf(cell).title + " (" + cell.subject() + ")";
  }

  private List<String> table() {
    TextTable table =
        new TextTable().row("part", "figure", "under test", "reference", "change", "finding");
    for (ComparedCell cell : result.cells()) {
      Metric metric = cell.standing().cell().metric();
      if (cell.standing().perStart().isEmpty()) {
        table.row(partOf(cell).title, cell.subject(), "", "", "", "undecided");
        continue;
      }
      table.row(
          partOf(cell).title,
          cell.subject(),
          (cell.shown(cell.candidate()) + " " + metric.unit()).strip(),
          cell.shown(cell.reference()),
          ChangeText.of(metric, Estimate.slowdown(metric, cell.logRatio()), 1),
          cell.outcome() == Outcome.VOID ? "undecided" : cell.outcome().label());
    }
    return Stream.concat(table.render("").lines(), plan.notCovered().stream()).toList();
  }
}
