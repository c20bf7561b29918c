package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import oshi.hardware.CentralProcessor;

/** The facts of a machine that hold as long as it runs. */
record Inventory(
    String os, String cpu, List<String> cpuFeatures, @Nullable Long cpuCacheBytes, long memoryMib) {

  /**
   * OSHI takes a quarter of a second to start, so it is asked only what the kernel does not say.
   */
  static Inventory take() {
    return fromKernel().orElseGet(Inventory::fromOshi);
  }

  /** Empty outside Linux, and on Arm, whose CPUs have only a part number. */
  static Optional<Inventory> fromKernel() {
    String cpuInfo = KernelFiles.read(Path.of("/proc/cpuinfo"));
    String release = KernelFiles.read(Path.of("/etc/os-release"));
    String cpu = KernelFiles.rest(cpuInfo, "model name\t: ");
    String flags = KernelFiles.rest(cpuInfo, "flags\t\t: ");
    String system = KernelFiles.rest(release, "NAME=");
    Long memoryKib = KernelFiles.number(KernelFiles.read(Path.of("/proc/meminfo")), "MemTotal:");
    Long cacheBytes = CpuFacts.lastLevelCacheBytes(CpuFacts.CPU_FOLDERS);
    if (cpu.isEmpty() || flags.isEmpty() || system.isEmpty() || memoryKib == null) {
      return Optional.empty();
    }
    String os =
        (system + " " + KernelFiles.rest(release, "VERSION=")).replace("\"", "").strip()
            + " build "
            + System.getProperty("os.version");
    return Optional.of(
        new Inventory(os, cpu, CpuFacts.features(List.of(flags)), cacheBytes, memoryKib >> 10));
  }

  static Inventory fromOshi() {
    CentralProcessor processor = Oshi.hardware().getProcessor();
    return new Inventory(
        Oshi.os().getFamily() + " " + Oshi.os().getVersionInfo(),
        processor.getProcessorIdentifier().getName().strip(),
        CpuFacts.features(processor.getFeatureFlags()),
        CpuFacts.lastLevelCacheBytes(processor),
        Oshi.hardware().getMemory().getTotal() >> 20);
  }
}
