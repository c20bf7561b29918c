package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Baselines and trends are keyed by the kind, so it must stay what 0.1.0 made of a machine. */
class ReleasedMachineKindsTest {
  @ParameterizedTest
  @CsvFileSource(
      files = "fixtures/records/version-1/released/machine-kinds.csv",
      numLinesToSkip = 1)
  void theSameFactsGiveTheSameKind(
      String os, String cpu, int cores, long memoryMib, String gpus, String kind) {
    List<String> names = gpus == null ? List.of() : List.of(gpus.split(";", -1));

    assertThat(Machines.kind(os, cpu == null ? "" : cpu, cores, memoryMib, names)).isEqualTo(kind);
  }

  /** On x86-64 Linux, 0.1.0 read these two lines itself. Elsewhere it asked OSHI. */
  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void theFactsAreStillTheKernels() throws IOException {
    String cpu = firstValue("/proc/cpuinfo", "model name\t: (.*)");
    long memoryMib = Long.parseLong(firstValue("/proc/meminfo", "MemTotal: *(\\d+)")) >> 10;
    int cores = Runtime.getRuntime().availableProcessors();

    Machine machine = Machines.describe();

    assertThat(machine.memoryMib()).isEqualTo(memoryMib);
    assertThat(machine.kind())
        .isEqualTo(Machines.kind("Linux", cpu, cores, memoryMib, machine.gpus()));
  }

  private static String firstValue(String file, String regex) throws IOException {
    String text = Files.readString(Path.of(file));
    return Pattern.compile(regex).matcher(text).results().findFirst().orElseThrow().group(1);
  }
}
