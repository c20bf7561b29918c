package dev.tokenband.internal.run;

import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.ComparisonPlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Quiet;
import dev.tokenband.internal.measure.TimedRuns;
import dev.tokenband.internal.measure.WorkloadRuns;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The order of one test, from a quiet machine to its verdicts. */
final class Steps {
  private static final Duration QUIET_LIMIT = Duration.ofSeconds(30);

  private final ServerUnderTest session;
  private final TestPlan plan;
  private final ReceiptRecorder ledger;
  private final Optional<BaselineCheck> baseline;
  private List<Verdict> compared = List.of();

  Steps(ServerUnderTest session) {
    this.session = session;
    plan = session.plan;
    ledger = session.ledger;
    baseline =
        Optional.ofNullable(plan.expectations().baseline())
            .map(expected -> new BaselineCheck(session, expected));
  }

  /** Starts the server and judges its set-up. Returns false after a miss, which ends the test. */
  boolean start() {
    if (plan.server() instanceof LlamaPlan llama) {
      session.bench.prepare(llama);
    }
    if (mustBeQuiet() && !awaitQuiet()) {
      return false;
    }
    if (plan.sweep() != null && !new SweepCheck(session, plan.sweep()).run()) {
      return false;
    }
    ledger.enter("starting");
    List<Verdict> atReady =
        new ArrayList<>(
            SetupProofs.of(session.handle().server().setup()).atReady(plan.expectations()));
    atReady.addAll(missedFences());
    baseline.flatMap(BaselineCheck::lookUp).ifPresent(atReady::add);
    ledger.verdicts.addAll(atReady);
    ledger.phase("ready");
    return Misses.worst(atReady) == Outcome.PASS;
  }

  private List<Verdict> missedFences() {
    return ledger.fences.judge(plan.fences().required()).stream()
        .filter(fence -> !fence.passed())
        .toList();
  }

  private boolean mustBeQuiet() {
    return plan.fences().mustBeQuiet();
  }

  private boolean awaitQuiet() {
    Optional<String> busy = Quiet.await(QUIET_LIMIT, plan.fences().cpus(), session.progress);
    if (busy.isEmpty()) {
      ledger.fences.hold(Fence.QUIET);
      return true;
    }
    ledger.fences.miss(
        Fence.QUIET, "after " + QUIET_LIMIT.toSeconds() + " s of waiting, " + busy.get());
    ledger.verdicts.addAll(ledger.fences.judge(Set.of(Fence.QUIET)));
    return false;
  }

  /**
   * Returns false if a required fence gave way, which ends the test: the test method would judge
   * figures from outside it.
   */
  boolean measure() {
    if (plan.measuresRuns()) {
      ledger.phase("measuring");
      ledger.series = session.withServer(this::takeRuns);
      baseline.ifPresent(
          job -> job.measureMoreStarts(ledger.series, () -> session.withServer(this::takeRuns)));
    }
    noteDisturbances();
    ComparisonPlan comparison = plan.expectations().comparison();
    if (comparison != null && missedFences().isEmpty()) {
      compared = ComparisonCheck.run(session, comparison);
    }
    ledger.verdicts.addAll(missedFences());
    return missedFences().isEmpty();
  }

  private List<Series> takeRuns(ServerHandle handle) {
    if (plan.concurrency() != null) {
      return new Windows(session, handle, plan.concurrency()).measure();
    }
    List<Band> bands = new ArrayList<>(plan.expectations().bands());
    baseline.ifPresent(job -> bands.addAll(job.bands()));
    WorkloadRuns runs = new WorkloadRuns(session.runs(), plan.workload(), bands, session.progress);
    runs.warmUp();
    return runs.measure(
        context ->
            BandwidthCeiling.at(
                context, plan.settings().bandwidth(), handle.server(), ledger.machine()),
        ledger);
  }

  private void noteDisturbances() {
    ledger.runs().stream()
        .filter(run -> run.status().equals(TimedRuns.OK) && run.disturbance() != null)
        .findFirst()
        .ifPresent(
            run -> {
              String evidence = "run " + run.run() + " was disturbed: " + run.disturbance();
              ledger.fences.miss(Fence.QUIET, evidence);
              if (!mustBeQuiet()) {
                ledger.warnings.add(
                    "The machine was not quiet; "
                        + evidence
                        + ". @Fenced(QUIET) repeats such runs.");
              }
            });
  }

  void judge(boolean methodPassed) {
    noteDisturbances(); // The test method may have taken runs too.
    List<Verdict> fences = ledger.fences.judge(plan.fences().required());
    ledger.verdicts.addAll(fences);
    if (Misses.worst(fences) != Outcome.PASS) {
      // Figures from outside a required fence are neither green nor red.
      return;
    }
    Optional.ofNullable(plan.expectations().draft())
        .flatMap(SetupProofs.of(ledger.result())::drafting)
        .ifPresent(ledger.verdicts::add);
    for (Band band : plan.expectations().bands()) {
      ledger.verdicts.addAll(BandJudge.judge(band, ledger.series));
    }
    voidUnverified();
    ledger.verdicts.addAll(compared);
    baseline.ifPresent(job -> ledger.verdicts.addAll(job.judge(methodPassed)));
  }

  /** Green means measured, also at a context that no band looks at. */
  private void voidUnverified() {
    for (Series series : ledger.series) {
      Cell cell = series.cell();
      boolean ownRuns =
          cell.metric() == Metric.DECODE
              || (cell.metric() == Metric.PREFILL
                  && cell.context() == plan.workload().prefillTokens());
      if (ownRuns
          && ledger.verdicts.stream()
              .noneMatch(verdict -> verdict.subject().equals(cell.describe()))) {
        BandJudge.doubt(series, 50).ifPresent(ledger.verdicts::add);
      }
    }
  }
}
