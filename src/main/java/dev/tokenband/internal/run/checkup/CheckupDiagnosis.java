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
import dev.tokenband.internal.support.TextTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
      String cause =
          WiderCause.of(part, worst.logRatio(), losses())
              .map(wider -> wider + ", as in ")
              .orElse("");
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
          .followedBy(judge.advice(result.comparison().seconds() / result.comparison().starts()));
    }
    Verdict pass =
        Verdict.of(
                Outcome.PASS,
                SUBJECT,
                "none of %s figures is worse than on %s (%s starts)"
                    .formatted(
                        result.cells().size(),
                        result.comparison().against(),
                        result.comparison().starts()))
            .followedBy(table());
    return result.verdicts().stream()
        .map(Verdict::warning)
        .filter(Objects::nonNull)
        .findFirst()
        .map(pass::warnedBy)
        .orElse(pass);
  }

  /**
   * The worst finding, unless a plainer part explains it: slow decoding also shows in every other
   * part that decodes, and a cache that is lost in one chat is lost in several too.
   */
  private ComparedCell likeliestCause(List<ComparedCell> slower) {
    ComparedCell worst = slower.get(0);
    CheckupPart plainer =
        switch (partOf(worst)) {
          case LONG, DEPTH, PARALLEL, STRUCTURED, LATE -> CheckupPart.SHORT;
          case SWITCHING -> CheckupPart.CHAT;
          default -> partOf(worst);
        };
    return result.cells().stream()
        .filter(cell -> partOf(cell) == plainer && plainer != partOf(worst))
        .filter(cell -> WiderCause.explains(cell.logRatio(), worst.logRatio()))
        .max(Comparator.comparingDouble(ComparedCell::logRatio))
        .filter(slower::contains)
        .orElse(worst);
  }

  private Map<CheckupPart, Double> losses() {
    return result.cells().stream().collect(toMap(this::partOf, ComparedCell::logRatio, Math::max));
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
