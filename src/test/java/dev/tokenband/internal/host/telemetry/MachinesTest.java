package dev.tokenband.internal.host.telemetry;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MachinesTest {
  @Test
  void describesThisMachine() {
    Machine machine = Machines.describe();

    assertThat(machine.cores()).isEqualTo(Runtime.getRuntime().availableProcessors());
    assertThat(machine.kind()).contains(machine.cores() + " core", " GiB");
    assertThat(machine.cpuFeatures()).containsAnyOf("SSE3", "NEON");
    assertThat(Machines.availableMemoryMib()).isBetween(1L, machine.memoryMib());
  }

  /** Release 0.1.0 took these from the kernel's files, and its baselines are keyed by them. */
  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void oshiSaysWhatTheKernelSays() {
    String cpuInfo = KernelFiles.read(Path.of("/proc/cpuinfo"));
    Long memoryKib = KernelFiles.number(KernelFiles.read(Path.of("/proc/meminfo")), "MemTotal:");
    Machine machine = Machines.describe();

    assertThat(machine.cpu()).isEqualTo(KernelFiles.rest(cpuInfo, "model name\t: "));
    assertThat(machine.cpuFeatures())
        .isEqualTo(CpuFacts.features(List.of(KernelFiles.rest(cpuInfo, "flags\t\t: "))));
    assertThat(machine.memoryMib()).isEqualTo(requireNonNull(memoryKib) >> 10);
  }

  @ParameterizedTest
  @ValueSource(longs = {62_000, 64_217, 65_536})
  void theKindIgnoresWhatFirmwareKeeps(long memoryMib) {
    List<String> gpus = List.of("RTX 3090", "A10", "RTX 3090");

    assertThat(Machines.kind("Linux", "AMD Ryzen 9 5950X 16-Core Processor", 32, memoryMib, gpus))
        .isEqualTo("Linux, AMD Ryzen 9 5950X, 32 cores, 64 GiB, A10, 2x RTX 3090");
  }

  @Test
  void theKindIgnoresTheSystemsRelease() {
    assertThat(Machines.kind("Windows 11", "Intel(R) Xeon(R) CPU @ 2.20GHz", 1, 7900, List.of()))
        .isEqualTo("Windows, Intel Xeon 2.20GHz, 1 core, 8 GiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "flags : fpu pni ssse3 avx avx2 fma sme avx512f | SSE3 SSSE3 AVX AVX2 FMA AVX512",
        "Features : fp asimd asimddp sme | NEON ARM_FMA DOTPROD SME",
        "hw.optional.neon: 1;hw.optional.arm.FEAT_I8MM: 0 | NEON ARM_FMA",
        "PF_SSE3_INSTRUCTIONS_AVAILABLE;PF_AVX2_INSTRUCTIONS_AVAILABLE | SSE3 AVX2"
      })
  void namesCpuFeaturesAsLlamaCppDoes(String lines, String features) {
    assertThat(String.join(" ", CpuFacts.features(List.of(lines.split(";", -1)))))
        .isEqualTo(features);
  }
}
