package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.SeriesMeasurer;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Owns one test's server and telemetry. Starts the server on first use. */
final class ServerUnderTest implements AutoCloseable {
  private final TestPlan plan;
  private final ServerPool pool;
  private final ReceiptRecorder recorder;
  private final Progress progress;
  private final Telemetry telemetry;
  private ServerPlan server;
  private @Nullable ServerHandle handle;
  private int starts;

  ServerUnderTest(TestPlan plan, ServerPool pool, ReceiptRecorder recorder, Progress progress) {
    this.plan = plan;
    this.pool = pool;
    this.recorder = recorder;
    this.progress = progress;
    server = plan.server();
    telemetry = Telemetry.start(plan.identity().folder());
  }

  TestPlan testPlan() {
    return plan;
  }

  ServerPlan serverPlan() {
    return server;
  }

  /** Makes another set-up the server under test, such as a sweep's winner. */
  void switchTo(ServerPlan other) {
    stop();
    server = other;
  }

  ServerHandle handle() {
    if (handle == null) {
      String log = ++starts == 1 ? ReceiptRecorder.SERVER_LOG : "server-" + starts + ".log";
      handle = pool.prepare(server).start(plan.fences(), plan.file(log), recorder::started);
      telemetry.watch(handle.server().process().orElse(null));
      recorder.ready(handle.server());
    }
    return handle;
  }

  /** Measures something, and records its runs in the receipt. */
  <T> T measure(Function<SeriesMeasurer, T> job) {
    boolean mustBeQuiet = plan.fences().mustBeQuiet();
    return use(
        running ->
            job.apply(
                new SeriesMeasurer(
                    running, telemetry, mustBeQuiet, recorder.runCount(), recorder, progress)));
  }

  /** Does something with the server, and names the cause if the server fails in it. */
  <T> T use(Function<ServerHandle, T> job) {
    ServerHandle running = handle();
    try {
      return job.apply(running);
    } catch (TokenbandException e) {
      throw running.server().explain(e);
    }
  }

  /** Stops the server. One that ended by itself, or lost part of its log, is an error. */
  void stop() {
    try (ServerHandle running = handle) {
      handle = null;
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
    Optional<String> problem = process.logProblem();
    if (problem.isPresent()) {
      throw new TokenbandException(problem.get());
    }
  }

  @Override
  public void close() {
    try (telemetry) {
      stop();
    }
  }
}
