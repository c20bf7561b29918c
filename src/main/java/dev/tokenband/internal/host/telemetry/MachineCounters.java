package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The running totals that show who used the machine. Null is what this machine does not count. */
record MachineCounters(
    double atS,
    CpuTimes cpu,
    @Nullable Double serverCpuS,
    @Nullable Double jvmCpuS,
    @Nullable Double throttledS,
    @Nullable Long swappedPages) {

  static MachineCounters read(
      double atS, String cpuList, @Nullable Double serverCpuS, @Nullable Double serverThrottledS) {
    return new MachineCounters(
        atS,
        CpuTimes.read(cpuList),
        serverCpuS,
        ProcessReading.ofThisJvm().map(ProcessReading::cpuS).orElse(null),
        ReadingMath.sum(serverThrottledS, OwnCgroup.CURRENT.throttledS()),
        readSwappedPages());
  }

  private static @Nullable Long readSwappedPages() {
    String vmstat = KernelFiles.read(Path.of("/proc/vmstat"));
    Long in = KernelFiles.number(vmstat, "pswpin ");
    Long out = KernelFiles.number(vmstat, "pswpout ");
    return in == null || out == null ? null : in + out;
  }
}
