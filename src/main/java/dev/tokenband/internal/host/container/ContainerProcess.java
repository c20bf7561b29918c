package dev.tokenband.internal.host.container;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.host.fence.CgroupCounters;
import dev.tokenband.internal.host.fence.ContainerCgroup;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A server in a container. The engine's client carries its log and its exit code. All else comes
 * from the container's own cgroup, where that is on this machine.
 */
final class ContainerProcess implements ServerProcess {
  private static final Pattern INSPECTED =
      Pattern.compile("(?m)^([1-9]\\d*) (\\p{XDigit}{64})\\s*$");
  private static final int KILLED = 128 + 9;
  private static final double LOOK_EVERY_S = 5;
  private static final String OUT_OF_SIGHT =
      "the container's processes cannot be seen from here, as with an engine in a virtual machine";

  private final ContainerEngine engine;
  private final String name;
  private final ContainerSpec spec;
  private final boolean published;
  private final FencedLaunch launch;
  private final ServerProcess client;
  private boolean inspected;
  private volatile @Nullable ContainerCgroup cgroup;
  private volatile boolean closed;
  private boolean writesFreezer;
  private boolean frozen;
  private long switchedAt;
  private long lookedAt = System.nanoTime();

  ContainerProcess(
      ContainerEngine engine,
      String name,
      ContainerSpec spec,
      boolean published,
      FencedLaunch launch,
      ServerProcess client) {
    this.engine = engine;
    this.name = name;
    this.spec = spec;
    this.published = published;
    this.launch = launch;
    this.client = client;
  }

  /** Asks the engine until the container has been seen running. */
  private synchronized Optional<ContainerCgroup> locate() {
    if (!inspected && !closed) {
      Matcher state =
          INSPECTED.matcher(
              engine.ask("inspect", "--format", "{{.State.Pid}} {{.Id}}", name).output());
      inspected = state.find();
      if (inspected) {
        cgroup = ContainerCgroup.find(Long.parseLong(state.group(1)), state.group(2)).orElse(null);
        located().ifPresent(launch::watch);
        writesFreezer = located().filter(ContainerCgroup::mayFreeze).isPresent();
      }
    }
    return located();
  }

  private Optional<ContainerCgroup> located() {
    return Optional.ofNullable(cgroup);
  }

  @Override
  public Optional<String> unmetered() {
    return locate().isPresent() ? Optional.empty() : Optional.of(OUT_OF_SIGHT);
  }

  @Override
  public Optional<String> startProblem() {
    if (!published || Numbers.secondsSince(lookedAt) < LOOK_EVERY_S) {
      return logProblem();
    }
    lookedAt = System.nanoTime();
    return locate()
        .filter(this::listensOnItsOwnLoopback)
        .map(
            found ->
                "The server listens on the container's own 127.0.0.1, which nothing outside it can reach. Have it listen on 0.0.0.0, as with --host 0.0.0.0: the port is still published on loopback only.")
        .or(this::logProblem);
  }

  private boolean listensOnItsOwnLoopback(ContainerCgroup container) {
    String listener = String.format(Locale.ROOT, " 0100007F:%04X 00000000:0000 0A ", spec.port());
    return KernelFiles.read(KernelFiles.proc(container.pid(), "net/tcp")).contains(listener);
  }

  @Override
  public long pid() {
    return located().map(ContainerCgroup::pid).orElseGet(client::pid);
  }

  @Override
  public List<Long> pids() {
    return closed ? List.of() : located().map(ContainerCgroup::pids).orElseGet(client::pids);
  }

  @Override
  public CompletableFuture<Integer> onExit() {
    return client.onExit();
  }

  /** The cgroup goes with the container, and Podman does not always report the kill. */
  @Override
  public boolean killedForMemory() {
    return located().filter(ContainerCgroup::killedForMemory).isPresent()
        || (!closed && spec.fences().memoryBytes() > 0 && onExit().getNow(0) == KILLED);
  }

  @Override
  public Optional<String> logProblem() {
    return client.logProblem();
  }

  @Override
  public Optional<CgroupCounters> counters() {
    return located().flatMap(ContainerCgroup::counters);
  }

  @Override
  public @Nullable Long cpuUsageUsec() {
    return located().map(ContainerCgroup::cpuUsageUsec).orElse(null);
  }

  @Override
  public FenceReport fences() {
    Map<Fence, String> missed =
        new EnumMap<>(Map.of(Fence.NETNS, "a container is reached through a published port"));
    unmetered()
        .or(() -> located().flatMap(found -> found.unmet(spec.fences())))
        .ifPresent(why -> missed.put(Fence.CGROUP, why));
    return new FenceReport(
        missed.containsKey(Fence.CGROUP) ? Set.of() : Set.of(Fence.CGROUP), missed);
  }

  @Override
  public synchronized boolean freeze() {
    switchedAt = System.nanoTime();
    if (closed || frozen) {
      return frozen;
    }
    frozen = true;
    if (!(writesFreezer
        ? located().orElseThrow().freeze()
        : engine.ask("pause", name).succeeded())) {
      thaw();
    }
    return frozen;
  }

  @Override
  public synchronized void thaw() {
    switchedAt = System.nanoTime();
    if (frozen && writesFreezer) {
      located().orElseThrow().thaw();
    } else if (frozen) {
      var unused = engine.ask("unpause", name);
    }
    frozen = false;
  }

  /** The engine's own pause takes about 100 ms. */
  @Override
  public synchronized boolean switchesQuickly() {
    return writesFreezer;
  }

  @Override
  public synchronized long switchedAt() {
    return switchedAt;
  }

  @Override
  public synchronized void close() {
    // The engine lifts its own pause as it removes a container, but does not know of ours.
    if (writesFreezer) {
      thaw();
    }
    closed = true;
    launch.close();
  }
}
