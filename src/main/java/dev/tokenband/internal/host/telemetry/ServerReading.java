package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.host.fence.CgroupCounters;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's process tree at one moment. It has no processes if none is metered. */
record ServerReading(List<ProcessReading> processes, @Nullable CgroupCounters cgroup) {
  static final ServerReading NONE = new ServerReading(List.of(), null);

  /** The cgroup's count where there is one: it is finer, and keeps processes that have ended. */
  @Nullable Double cpuS() {
    Long micros = cgroup == null ? null : cgroup.cpuUsageUsec();
    if (micros != null) {
      return micros / 1e6;
    }
    return processes.isEmpty() ? null : processes.stream().mapToDouble(ProcessReading::cpuS).sum();
  }

  @Nullable Double throttledS() {
    Long micros = cgroup == null ? null : cgroup.throttledUsec();
    return micros == null ? null : micros / 1e6;
  }

  @Nullable Double rssMib() {
    return resident(processes.stream().mapToDouble(ProcessReading::rssMib).sum());
  }

  /** As {@link #rssMib}, but a process whose high-water mark has risen counts with that mark. */
  @Nullable Double peakRssMibSince(ServerReading earlier) {
    double total = 0;
    for (ProcessReading now : processes) {
      boolean rose =
          earlier.processes.stream()
              .noneMatch(
                  then -> then.pid() == now.pid() && then.highWaterMib() >= now.highWaterMib());
      total += Math.max(now.rssMib(), rose ? now.highWaterMib() : 0);
    }
    return resident(total);
  }

  /** The CPUs of the largest process, since a wrapper may pin the server without being pinned. */
  String cpuList() {
    return processes.stream()
        .max(Comparator.comparingDouble(ProcessReading::rssMib))
        .map(ProcessReading::cpuList)
        .orElse("");
  }

  private static @Nullable Double resident(double mib) {
    return mib > 0 ? mib : null;
  }
}
