package dev.tokenband.internal.run.cause;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.CauseText;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.results.report.NextCommand;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.run.checkup.CheckupCheck;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.run.compare.ComparisonRun;
import dev.tokenband.internal.run.compare.Symptom;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A comparison or a check-up, whose regression ends with its cause, or with the way to find that.
 */
public final class CauseCheck implements Check {
  private final Check comparison;
  private final ComparisonRun run;
  private final BuildLine builds;

  /** {@code run} is the one that {@code comparison} uses. */
  public CauseCheck(Check comparison, ComparisonRun run, BuildLine builds) {
    this.comparison = comparison;
    this.run = run;
    this.builds = builds;
  }

  public ComparisonPlan plan() {
    return run.plan();
  }

  @Override
  public Needs needs() {
    return Needs.OWN_STARTS;
  }

  @Override
  public void prepare(ServerPool servers) {
    comparison.prepare(servers);
  }

  @Override
  public Findings beforeStart(CheckContext test) {
    return comparison.beforeStart(test);
  }

  @Override
  public Optional<List<Experiment>> experiments(CheckContext test) {
    return comparison.experiments(test);
  }

  @Override
  public Findings measure(CheckContext test) {
    Findings compared = comparison.measure(test);
    Symptom symptom = run.symptom().filter(found -> plan().explain()).orElse(null);
    if (symptom == null) {
      return compared;
    }
    test.report(compared);
    test.stopServer();
    return Findings.NONE.with(new CauseSearch(test, run, symptom, builds).run());
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    List<Verdict> verdicts = new ArrayList<>(comparison.judge(test, methodPassed).verdicts());
    CauseRecord found = test.receipt().cause();
    List<String> ending =
        found != null
            ? new CauseText(found).lines()
            : run
                .symptom()
                .flatMap(
                    symptom -> NextCommand.afterComparison(test.receipt(), loss(test, symptom)))
                .stream()
                .toList();
    // It goes below the regression that the message gives last.
    verdicts.stream()
        .filter(verdict -> verdict.outcome() == Outcome.REGRESSION)
        .sorted(Misses.WORST_FIRST)
        .reduce((earlier, later) -> later)
        .ifPresent(last -> verdicts.set(verdicts.indexOf(last), last.endingWith(ending)));
    return Findings.of(verdicts);
  }

  private NextCommand.Loss loss(CheckContext test, Symptom symptom) {
    boolean checkup = comparison instanceof CheckupCheck;
    Standing worst = symptom.standing().orElse(null);
    if (worst != null) {
      Question question = worst.question();
      return new NextCommand.Loss(
          worst.cell(),
          question.asksForMean() ? null : question.percentile(),
          Estimate.slowdown(worst.cell().metric(), symptom.loss().mean()),
          checkup,
          List.of());
    }
    AnswerPlan answers = plan().answers();
    String limit =
        Double.isNaN(answers.maxDivergence()) ? "" : "=" + Numbers.plain(answers.maxDivergence());
    Traffic heaviest = test.traffic().heaviest();
    Cell work =
        new Cell(
            Metric.DECODE,
            heaviest.scenarios().get(0).context(),
            heaviest.scheduled() ? 0 : heaviest.loads().get(0).streams());
    return new NextCommand.Loss(
        work,
        null,
        1,
        checkup,
        answers.declared() ? List.of("--max-divergence" + limit) : List.of());
  }
}
