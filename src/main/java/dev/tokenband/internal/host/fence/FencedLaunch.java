package dev.tokenband.internal.host.fence;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The start of one server inside whichever fences this host offers. It takes two steps, because the
 * server's command line depends on whether it gets a socket.
 */
public final class FencedLaunch implements AutoCloseable {
  private final FenceResources resources;
  private @Nullable ServerProcess server;
  private boolean closed;

  FencedLaunch(FenceResources resources) {
    this.resources = resources;
  }

  /**
   * A fence that the host lacks is no error here: see {@link #unavailable}.
   *
   * @param wantNetns whether the server can listen on a Unix socket
   * @param cache holds the private folder if no temporary folder is writable
   */
  public static FencedLaunch prepare(FencePlan plan, boolean wantNetns, Path cache) {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    // /tmp comes first because a socket's path must be short.
    List<Path> parents =
        Programs.onWindows()
            ? List.of(temporary, cache)
            : List.of(Path.of("/tmp"), temporary, cache);
    return new FencedLaunch(new FenceResources(HostTools.CURRENT, plan, wantNetns, parents));
  }

  /**
   * For the client of a container engine. The engine sets the container's limits, and the stop
   * command must be safe to run twice.
   */
  public static FencedLaunch forEngineClient(Path cache) {
    FencedLaunch launch = prepare(FencePlan.NONE, false, cache);
    launch.resources.engineClient = true;
    launch.resources.lifeline.repeatStopCommand();
    return launch;
  }

  /** From now on that cgroup may be frozen: if the JVM dies, it is thawed. */
  public void watch(ContainerCgroup container) {
    resources.lifeline.watchContainer(container.folders());
  }

  /** Where the server must listen if it gets a network namespace; otherwise use a loopback port. */
  public Optional<Path> socket() {
    return resources.netns.available() ? Optional.of(resources.socket()) : Optional.empty();
  }

  /** A folder that only this user can read, and that goes when the server does. */
  public Path scratch() {
    return resources.scratch;
  }

  /** The fences that are already known not to hold, each with the reason. */
  public Map<Fence, String> unavailable() {
    Map<Fence, String> reasons = new EnumMap<>(Fence.class);
    if (!resources.netns.available()) {
      reasons.put(Fence.NETNS, resources.netns.obstacle());
    }
    resources
        .cgroup
        .obstacle()
        .filter(reason -> !resources.engineClient)
        .ifPresent(reason -> reasons.put(Fence.CGROUP, reason));
    return reasons;
  }

  /**
   * Starts the server, once. Closing either the result or this launch ends both.
   *
   * @param environment the whole environment, of the stop command too
   * @param stopCommand runs outside the fences before the server is killed; empty for none
   */
  public synchronized ServerProcess start(
      List<String> command,
      Map<String, String> environment,
      Path log,
      Secrets secrets,
      List<String> stopCommand) {
    if (closed || server != null) {
      throw new IllegalStateException("A launch starts one server, before it is closed.");
    }
    try {
      server = FencedProcess.start(resources, command, environment, log, secrets, stopCommand);
      return server;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.close();
    } else if (!closed) {
      resources.remove(true);
    }
    closed = true;
  }
}
