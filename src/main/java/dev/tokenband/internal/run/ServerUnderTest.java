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
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Owns one test's server and telemetry. Starts the server on first use. */
final class ServerUnderTest implements AutoCloseable {
  private final TestPlan plan;
  private final ServerPool pool;
  private final MachineTurn turn;
  private final ReceiptRecorder recorder;
  private final Progress progress;
  private final Telemetry telemetry;
  private ServerPlan server;
  private @Nullable ServerHandle handle;
  private @Nullable SharedStart shared;
  private int starts;
  private boolean measured;

  ServerUnderTest(
      TestPlan plan,
      ServerPool pool,
      MachineTurn turn,
      ReceiptRecorder recorder,
      Progress progress) {
    this.turn = turn;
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
      starts++;
      measured = false;
      handle = turn.takeKept().map(this::rejoin).orElseGet(this::start);
      telemetry.watch(handle.server().process().orElse(null));
      recorder.ready(handle.server());
    }
    return handle;
  }

  private Path log() {
    return plan.file(starts == 1 ? ReceiptRecorder.SERVER_LOG : "server-" + starts + ".log");
  }

  private ServerHandle start() {
    Optional<Path> sharedLog = turn.nextSharedLog();
    ServerHandle started =
        pool.start(pool.prepare(server), sharedLog.orElseGet(this::log), recorder::started);
    shared = sharedLog.map(log -> new SharedStart(started.server(), log)).orElse(null);
    return started;
  }

  private ServerHandle rejoin(SharedStart kept) {
    shared = kept;
    kept.beginTest();
    kept.server().process().ifPresent(recorder::started);
    try {
      requireSound(kept.server(), "after an earlier test that shared it");
      return pool.rejoin(server, kept.server());
    } catch (RuntimeException e) {
      kept.server().close();
      throw e;
    }
  }

  /** Hands a shared server on to the next test, unless it has crashed. */
  void leaveRunningIfShared() {
    if (shared != null && handle != null) {
      requireSound(handle.server(), "during the test");
      shared.copyExcerptTo(log());
      turn.keep(shared);
      shared = null;
      handle = null;
    }
  }

  /** Measures something, and records its runs in the receipt. */
  <T> T measure(Function<SeriesMeasurer, T> job) {
    boolean mustBeQuiet = plan.fences().mustBeQuiet();
    handle();
    measured = true;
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

  Optional<ServerHandle> handOver() {
    ServerHandle unmeasured = measured ? null : handle;
    if (unmeasured != null) {
      requireSound(unmeasured.server(), "during the test");
      handle = null;
    }
    stop();
    return Optional.ofNullable(unmeasured);
  }

  /** Stops the server. One that ended by itself, or lost part of its log, is an error. */
  void stop() {
    try (ServerHandle running = handle) {
      handle = null;
      telemetry.watch(null);
      if (running != null) {
        requireSound(running.server(), "during the test");
      }
    } finally {
      SharedStart ended = shared;
      shared = null;
      if (ended != null) {
        ended.copyExcerptTo(log());
      }
    }
  }

  static void requireSound(RunningServer server, String when) {
    ServerProcess process = server.process().orElse(null);
    if (process == null) {
      return;
    }
    if (process.onExit().isDone() || process.pids().isEmpty()) {
      throw server.explain(new TokenbandException("The server ended " + when + "."));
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
