package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.core.result.FenceReport;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A started server with all its children. Only these processes are ever signalled. */
public interface ServerProcess extends AutoCloseable {
  /** The process of the command that was started, which may be a wrapper script. */
  long pid();

  /** That process and all its live descendants. */
  List<Long> pids();

  /** Completes with the exit code (128 + n after signal n) once the log is complete. */
  CompletableFuture<Integer> onExit();

  /** Whether the cgroup counted an out-of-memory kill. Still answers after {@link #close}. */
  boolean killedForMemory();

  /** Why the log is incomplete, such as a full disk or a flood. */
  Optional<String> logProblem();

  /** Why it will never get ready, where that is plain already. */
  default Optional<String> startProblem() {
    return logProblem();
  }

  /**
   * Why its processes, counters and fences say nothing about the server, as those of an engine's
   * client. Ask once the server is ready.
   */
  default Optional<String> unmetered() {
    return Optional.empty();
  }

  /** Empty where there is no cgroup. */
  Optional<CgroupCounters> counters();

  /** The first of {@link #counters} alone, which takes a single short read. */
  default @Nullable Long cpuUsageUsec() {
    return counters().map(CgroupCounters::cpuUsageUsec).orElse(null);
  }

  /** NETNS and CGROUP, checked from outside while the server runs. */
  FenceReport fences();

  /** Stops the whole tree from running, and returns whether this host can do that. */
  boolean freeze();

  void thaw();

  /** Whether freezing and thawing are quick enough for slices of a few milliseconds. */
  default boolean switchesQuickly() {
    return true;
  }

  /** The {@link System#nanoTime} at which the latest freeze or thaw was asked of the kernel. */
  default long switchedAt() {
    return System.nanoTime();
  }

  /** Ends the whole tree, frozen or not, and removes its socket and cgroup. Safe to call twice. */
  @Override
  void close();
}
