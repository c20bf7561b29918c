package dev.tokenband.internal.run;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Quiet;
import dev.tokenband.internal.measure.BandwidthCeiling;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The order of one test, from a quiet machine to its verdicts. It calls each check's steps. */
final class TestSteps implements CheckContext {
  private static final Duration QUIET_LIMIT = Duration.ofSeconds(30);

  private final TestDefinition test;
  private final ServerPool pool;
  private final ServerUnderTest server;
  private final ReceiptRecorder recorder;
  private final Progress progress;

  TestSteps(
      TestDefinition test,
      ServerPool pool,
      ServerUnderTest server,
      ReceiptRecorder recorder,
      Progress progress) {
    this.test = test;
    this.pool = pool;
    this.server = server;
    this.recorder = recorder;
    this.progress = progress;
  }

  /** Starts the server and judges its set-up. Returns false after a miss, which ends the test. */
  boolean start() {
    if (plan().fences().mustBeQuiet() && !awaitQuiet()) {
      return false;
    }
    for (Check check : test.checks()) {
      record(check.beforeStart(this));
      if (!recorder.allPassed()) {
        return false;
      }
    }
    recorder.phase("starting");
    Setup setup = server.handle().server().setup();
    test.checks().forEach(check -> record(check.atReady(this, setup)));
    boolean fenced = fencesHeld();
    recorder.phase("ready");
    return fenced && recorder.allPassed();
  }

  private boolean awaitQuiet() {

    String cpus = plan().fences().cpus();
    Optional<String> busy =
        plan().server().attached()
            ? Quiet.awaitCpus(QUIET_LIMIT, cpus, progress)
            : Quiet.await(QUIET_LIMIT, cpus, plan().server().env(), progress);
    recorder.quiet(busy.map(why -> "after " + QUIET_LIMIT.toSeconds() + " s of waiting, " + why));
    if (busy.isPresent()) {
      record(Findings.of(recorder.judgeFences(Set.of(Fence.QUIET))));
    }
    return busy.isEmpty();
  }

  /** Returns false if a required fence gave way, so that the test method sees no such figures. */
  boolean measureAll() {
    recorder.phase("measuring");
    if (test.measuresSeries()) {
      recorder.keepSeries(measure());
    }
    for (Check check : test.checks()) {
      if (!fencesHeld()) {
        return false;
      }
      record(check.measure(this));
    }
    return fencesHeld();
  }

  /** Figures from outside a required fence are neither green nor red, so no check sees them. */
  void judge(boolean methodPassed) {
    if (fencesHeld()) {
      record(Findings.of(recorder.judgeFences(plan().fences().required())));
      test.checks().forEach(check -> record(check.judge(this, methodPassed)));
    }
  }

  /** Records a VOID for each required fence that has not held. */
  private boolean fencesHeld() {
    List<Verdict> missed =
        recorder.judgeFences(plan().fences().required()).stream()
            .filter(fence -> !fence.passed())
            .toList();
    record(Findings.of(missed));
    return missed.isEmpty();
  }

  private void record(Findings findings) {
    recorder.add(findings);
    if (findings.nextServer() != null) {
      server.switchTo(findings.nextServer());
    }
  }

  @Override
  public List<Series> measure() {
    List<Band> bands = Needs.ofAll(test.checks()).bands();
    Optional<List<Experiment>> chosen =
        test.checks().stream().flatMap(check -> check.experiments(this).stream()).findFirst();
    List<Series> measured =
        server.measure(
            measurer ->
                chosen.isPresent()
                    ? measurer.measure(chosen.get())
                    : measurer.measure(traffic(), bands));
    Double bandwidth = traffic().overlapping() ? null : plan().settings().bandwidth();
    return measured.stream()
        .map(
            series ->
                BandwidthCeiling.apply(
                    series, bandwidth, server.handle().server(), recorder.machine()))
        .toList();
  }

  @Override
  public void report(Findings soFar) {
    record(soFar);
    recorder.write();
  }

  @Override
  public <T> T withServer(Function<ServerHandle, T> job) {
    return server.use(job);
  }

  @Override
  public Optional<ServerHandle> takeServer() {
    return server.handOver();
  }

  @Override
  public void stopServer() {
    server.stop();
  }

  @Override
  public TestPlan plan() {
    return test.plan();
  }

  @Override
  public Traffic traffic() {
    return test.traffic();
  }

  @Override
  public ServerPool servers() {
    return pool;
  }

  @Override
  public Progress progress() {
    return progress;
  }

  @Override
  public ServerPlan server() {
    return server.serverPlan();
  }

  @Override
  public TestReceipt receipt() {
    return recorder.receipt();
  }
}
