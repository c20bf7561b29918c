package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.util.List;
import java.util.Optional;
import oshi.software.os.OSProcess;

/**
 * One process at one moment. On Linux it does not come from OSHI, which caches ticks for longer
 * than a short run lasts and takes milliseconds for each process.
 *
 * @param cpuS on Linux with the children that it has waited for
 * @param highWaterMib the most that was ever resident, where the system keeps that figure
 * @param cpuList the CPUs it may run on, or empty if unknown
 */
record ProcessReading(
    long pid, String name, double cpuS, double rssMib, double highWaterMib, String cpuList) {
  private static final int FIRST_CPU_FIELD = 11;

  static Optional<ProcessReading> ofThisJvm() {
    return of(ProcessHandle.current().pid());
  }

  /** Empty once the process has ended. */
  static Optional<ProcessReading> of(long pid) {
    if (KernelFiles.ON_LINUX) {
      return parse(
          pid,
          KernelFiles.read(KernelFiles.proc(pid, "stat")),
          KernelFiles.read(KernelFiles.proc(pid, "status")));
    }
    OSProcess process =
        Oshi.<OSProcess>ifItWorks(() -> Oshi.os().getProcess((int) pid)).orElse(null);
    if (process == null) {
      return Optional.empty();
    }
    double cpuS = (process.getUserTime() + process.getKernelTime()) / 1e3;
    double rssMib = process.getResidentMemory() / Machines.MIB;
    return Optional.of(new ProcessReading(pid, process.getName(), cpuS, rssMib, 0, ""));
  }

  static Optional<ProcessReading> parse(long pid, String stat, String status) {
    int nameEnd = stat.lastIndexOf(')');
    List<String> fields = KernelFiles.statFields(stat);
    if (nameEnd < 0 || fields.size() < FIRST_CPU_FIELD + 4) {
      return Optional.empty();
    }
    long ticks =
        fields.subList(FIRST_CPU_FIELD, FIRST_CPU_FIELD + 4).stream()
            .mapToLong(Long::parseLong)
            .sum();
    return Optional.of(
        new ProcessReading(
            pid,
            stat.substring(stat.indexOf('(') + 1, nameEnd),
            ticks * KernelFiles.TICK_S,
            mib(status, "VmRSS:"),
            mib(status, "VmHWM:"),
            KernelFiles.value(status, "Cpus_allowed_list:")));
  }

  /** A process that has ended but was not yet waited for has CPU time and no memory. */
  private static double mib(String status, String key) {
    Long kib = KernelFiles.number(status, key);
    return kib == null ? 0 : kib / 1024.0;
  }
}
