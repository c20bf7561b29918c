package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.TimedRuns;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The moving parts of one test. The server under test starts whenever it is needed and not up. */
final class ServerUnderTest implements AutoCloseable {
  final TestPlan plan;
  final ReceiptRecorder ledger;
  final Progress progress;
  final ServerPool bench;
  final Telemetry telemetry;

  private ServerPlan server;
  private @Nullable ServerHandle handle;
  private @Nullable TimedRuns runs;
  private int starts;

  ServerUnderTest(TestPlan plan, ReceiptRecorder ledger, Progress progress) {
    this.plan = plan;
    this.ledger = ledger;
    this.progress = progress;
    server = plan.server();
    bench = new ServerPool(plan, progress);
    telemetry = Telemetry.start(plan.identity().folder());
  }

  ServerPlan server() {
    return server;
  }

  /** Makes another set-up the server under test, such as a sweep's winner. */
  void switchTo(ServerPlan other) {
    stop();
    server = other;
  }

  ServerHandle handle() {
    if (handle == null) {
      handle =
          bench.start(
              server,
              ++starts == 1 ? ReceiptRecorder.SERVER_LOG : "server-" + starts + ".log",
              ledger::started);
      telemetry.watch(handle.server().process().orElse(null));
      ledger.ready(handle.server());
    }
    return handle;
  }

  /** The runs of the server under test, which go into the receipt. */
  TimedRuns runs() {
    if (runs == null) {
      boolean mustBeQuiet = plan.fences().mustBeQuiet();
      runs =
          new TimedRuns(
              handle().client(), telemetry, mustBeQuiet, ledger.runs().size(), ledger, progress);
    }
    return runs;
  }

  /** Does something with the server under test, and names the cause if the server fails in it. */
  <T> T withServer(Function<ServerHandle, T> job) {
    ServerHandle running = handle();
    try {
      return job.apply(running);
    } catch (TokenbandException e) {
      throw running.server().explain(e);
    }
  }

  /**
   * Stops the server under test. One that ended by itself, or lost part of its log, is an error.
   */
  void stop() {
    try (ServerHandle running = handle) {
      handle = null;
      runs = null;
      telemetry.watch(null);
      if (running != null) {
        running.server().process().ifPresent(process -> requireSound(running.server(), process));
      }
    }
  }

  private static void requireSound(RunningServer server, ServerProcess process) {
    if (process.onExit().isDone() || process.pids().isEmpty()) {
      throw server.explain(new TokenbandException("The server ended during the test."));
    }
    process
        .logProblem()
        .ifPresent(
            problem -> {
              throw new TokenbandException(problem);
            });
  }

  @Override
  public void close() {
    try (bench;
        telemetry) {
      stop();
    }
  }
}
