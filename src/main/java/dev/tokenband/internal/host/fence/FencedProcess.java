package dev.tokenband.internal.host.fence;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A server that runs inside its fences, from its start until all of it is cleaned up. */
final class FencedProcess implements ServerProcess {
  private static final Duration CLIENT_GRACE = Duration.ofSeconds(5);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(60);
  private static final Duration KILL_LIMIT = Duration.ofSeconds(30);
  private static final long DAEMON_POLL_NANOS = 200_000_000;

  private final FenceResources resources;
  private final Process process;
  private final ServerLog log;
  private final List<String> stopCommand;
  private final Map<String, String> environment;
  private final ProcessTree tree;
  private final Freezer freezer;
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();
  private volatile FenceReport lastReport;
  private volatile boolean closed;

  private FencedProcess(
      FenceResources resources,
      Process process,
      List<Long> earlierPids,
      ServerLog log,
      List<String> stopCommand,
      Map<String, String> environment) {
    this.resources = resources;
    this.process = process;
    this.log = log;
    this.stopCommand = stopCommand;
    this.environment = environment;
    tree = new ProcessTree(process.toHandle(), earlierPids, resources.marker(), resources.cgroup);
    freezer = new Freezer(tree, resources.cgroup, resources.lifeline);
    resources.lifeline.watchServer(tree.target().orElse(process.pid()), stopCommand, environment);
    resources.cgroup.admit(process.pid());
    lastReport = check(List.of(process.pid()));
  }

  static ServerProcess start(
      FenceResources resources,
      List<String> command,
      Map<String, String> environment,
      Path logFile,
      Secrets secrets,
      List<String> stopCommand) {
    HostTools host = resources.host;
    Map<String, String> marked = new HashMap<>(environment);
    marked.put(FenceResources.MARKER_NAME, resources.id);
    ServerLog log = new ServerLog(logFile, secrets);
    HeldCommand held = null;
    try {
      List<String> stop =
          stopCommand.isEmpty() ? List.of() : host.resolve(stopCommand, environment);
      List<Long> earlierPids = ProcessStat.pids();
      held = HeldCommand.before(host.resolve(command, environment), marked, host, resources.netns);
      FencedProcess server =
          new FencedProcess(
              resources, held.process(), earlierPids, log, stop, Map.copyOf(environment));
      held.outputs().forEach(log::follow);
      resources.lifeline.orAtShutdown(server::close);
      held.open();
      CompletableFuture<Void> unused = UninterruptibleWait.inBackground("exit", server::watch);
      return server;
    } catch (RuntimeException e) {
      if (held != null) {
        held.process().destroyForcibly();
      }
      log.close();
      throw e;
    }
  }

  /** A command that succeeds and leaves processes behind has started a daemon: the real server. */
  private void watch() {
    int code;
    try {
      code = process.waitFor();
    } catch (InterruptedException e) {
      exit.completeExceptionally(e);
      return;
    }
    if (code != 0) {
      finish(code);
    }
    while (!closed && !(tree.recent().isEmpty() && tree.isEmpty())) {
      if (tree.target().isEmpty()) {
        resources.lifeline.forgetTarget();
      }
      LockSupport.parkNanos(DAEMON_POLL_NANOS);
    }
    resources.lifeline.forgetTarget();
    finish(code);
  }

  private void finish(int code) {
    log.complete();
    exit.complete(code);
  }

  @Override
  public long pid() {
    return process.pid();
  }

  @Override
  public List<Long> pids() {
    return closed ? List.of() : tree.scan();
  }

  @Override
  public CompletableFuture<Integer> onExit() {
    return exit;
  }

  @Override
  public boolean killedForMemory() {
    return resources.cgroup.killedForMemory();
  }

  @Override
  public Optional<String> logProblem() {
    return log.problem();
  }

  @Override
  public Optional<CgroupCounters> counters() {
    return inCgroup() ? resources.cgroup.counters() : Optional.empty();
  }

  @Override
  public @Nullable Long cpuUsageUsec() {
    return inCgroup() ? resources.cgroup.cpuUsageUsec() : null;
  }

  /** What has left the cgroup, as under systemd-run, is counted only process by process. */
  private boolean inCgroup() {
    return lastReport.held().contains(Fence.CGROUP);
  }

  @Override
  public Optional<String> unmetered() {
    return stopCommand.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "a server with a stopCommand runs outside our cgroup; for a container, use image in place of command");
  }

  /** Checks the fences. After the server has ended, it returns the result of the last check. */
  @Override
  public FenceReport fences() {
    List<Long> pids = pids();
    if (!pids.isEmpty()) {
      lastReport = check(pids);
    }
    return lastReport;
  }

  private FenceReport check(List<Long> pids) {
    Map<Fence, String> missed = new EnumMap<>(Fence.class);
    resources.netns.breach(pids, resources.socket()).ifPresent(why -> missed.put(Fence.NETNS, why));
    resources.cgroup.breach(pids).ifPresent(why -> missed.put(Fence.CGROUP, why));
    Set<Fence> held = EnumSet.of(Fence.NETNS, Fence.CGROUP);
    held.removeAll(missed.keySet());
    return new FenceReport(Collections.unmodifiableSet(held), Collections.unmodifiableMap(missed));
  }

  @Override
  public boolean freeze() {
    return !closed && freezer.freeze();
  }

  @Override
  public void thaw() {
    freezer.thaw();
  }

  @Override
  public long switchedAt() {
    return freezer.switchedAt();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    thaw();
    boolean lingers = !stopCommand.isEmpty() && !stop();
    boolean ended = UninterruptibleWait.until(KILL_LIMIT, this::killRest);
    closed = true;
    if (lingers && resources.engineClient) {
      // It may have been about to create its container.
      stop();
    }
    resources.lifeline.forgetStopCommand();
    if (ended) {
      resources.lifeline.forgetTarget();
      finish(process.exitValue());
    }
    log.close();
    resources.remove(ended);
    if (!ended) {
      throw new TokenbandException(
          "Cannot kill the server's processes "
              + tree.scan()
              + ", which would disturb the next measurement. End them yourself, and do not start"
              + " the server as another user.");
    }
  }

  /**
   * Whether the command then ended by itself. An engine's client still has its container to remove.
   */
  private boolean stop() {
    UninterruptibleWait.inBackground("stop", this::runStopCommand).join();
    return UninterruptibleWait.until(CLIENT_GRACE, () -> !process.isAlive());
  }

  /** Whether nothing was left to kill. */
  private boolean killRest() {
    if (tree.isEmpty()) {
      return !process.isAlive();
    }
    resources.cgroup.kill();
    tree.kill();
    UninterruptibleWait.until(
        Duration.ofMillis(100), () -> tree.recent().isEmpty() && !process.isAlive());
    return false;
  }

  private void runStopCommand() {
    try {
      Programs.Result result = Programs.run(stopCommand, environment, STOP_LIMIT);
      if (!result.succeeded()) {
        String how = result.timedOut() ? "did not end" : "exited with " + result.exitCode();
        log.remark("stopCommand " + how + ": " + result.output().strip());
      }
    } catch (TokenbandException e) {
      log.remark("stopCommand failed: " + e.getMessage());
    }
  }
}
