package dev.tokenband.internal.run.threshold;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.SloJudge;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds each load against the SLO, and notices overload and lost requests where there is none. */
public final class SloCheck implements Check {
  private final Traffic traffic;

  public SloCheck(Traffic traffic) {
    this.traffic = traffic;
    Require.that(
        !traffic.workload().prefillOnce() || traffic.slo().longestWaitMs().isEmpty(),
        "prefillOnce skips the prefill of all requests but one, so a slow one could never miss ttftMs or latencyMs. Remove prefillOnce, or give @ExpectSlo only tpotMs.");
  }

  @Override
  public Needs needs() {
    return Needs.SERIES;
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    List<Series> measured = test.receipt().series();
    Metric judged = traffic.findsCapacity() ? Metric.CAPACITY : Metric.GOODPUT;
    return Findings.of(
        traffic.experiments().stream()
            .filter(experiment -> experiment.metrics().contains(judged))
            .map(experiment -> judge(experiment.cell(judged), measured))
            .toList());
  }

  private Verdict judge(Cell cell, List<Series> measured) {
    return measured.stream()
        .filter(series -> series.cell().equals(cell))
        .findFirst()
        .map(
            series ->
                traffic.findsCapacity()
                    ? SloJudge.judgeCapacity(traffic.slo(), series, measured)
                    : judgeLoad(series, measured))
        .orElseGet(() -> BandJudge.notMeasured(cell, measured))
        .heldTo(limits(cell));
  }

  /** An answer of one token meets any TPOT, so some answer must have been longer. */
  private Verdict judgeLoad(Series goodput, List<Series> measured) {
    Verdict verdict = SloJudge.judge(traffic.slo(), goodput);
    Cell tpot = goodput.cell().with(Metric.TPOT_MS);
    boolean timed =
        measured.stream().anyMatch(series -> series.cell().equals(tpot) && series.count() > 0);
    return timed || !verdict.passed() || Double.isNaN(traffic.slo().tpotMs())
        ? verdict
        : Verdict.of(
            Outcome.VOID,
            verdict.subject(),
            "no answer was long enough to time, so tpotMs was not tested. Ask for longer answers, or remove tpotMs");
  }

  private Verdict.SloFigures limits(Cell cell) {
    Slo slo = traffic.slo();
    return new Verdict.SloFigures(
        cell, given(slo.ttftMs()), given(slo.tpotMs()), given(slo.latencyMs()), slo.share());
  }

  private static @Nullable Double given(double limit) {
    return Double.isNaN(limit) ? null : limit;
  }
}
