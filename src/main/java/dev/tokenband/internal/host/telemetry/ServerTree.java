package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.host.fence.CgroupCounters;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Meters one server, or none. Listing its processes may scan the machine, so that is done seldom.
 */
final class ServerTree {
  private static final double LONGEST_LIST_AGE_S = 16;

  private final @Nullable ServerProcess process;
  private final long watchedAt = System.nanoTime();
  private volatile List<Long> pids = List.of();
  private volatile double listDueS;

  ServerTree(@Nullable ServerProcess process) {
    this.process = process;
  }

  /** The System.nanoTime() at which metering began. */
  long watchedAt() {
    return watchedAt;
  }

  void relist() {
    if (process != null) {
      pids = process.pids();
      double age = Numbers.secondsSince(watchedAt);
      listDueS = age + Math.min(age, LONGEST_LIST_AGE_S);
    }
  }

  /** Lists often while a server is young, which is when it starts its children. */
  void relistIfDue() {
    if (Numbers.secondsSince(watchedAt) >= listDueS) {
      relist();
    }
  }

  /** As {@link ServerReading#cpuS}, where one short read gives it. */
  @Nullable Double quickCpuS() {
    Long micros = process == null ? null : process.cpuUsageUsec();
    return micros == null ? null : micros / 1e6;
  }

  ServerReading read() {
    if (process == null || process.onExit().isDone()) {
      return ServerReading.NONE;
    }
    CgroupCounters cgroup = process.counters().orElse(null);
    return new ServerReading(
        pids.stream().map(ProcessReading::of).flatMap(Optional::stream).toList(), cgroup);
  }
}
