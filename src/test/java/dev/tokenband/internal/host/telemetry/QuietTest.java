package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class QuietTest {
  @ParameterizedTest
  @CsvSource({
    "900, 900, 12288,",
    "3000, 3000, 81559,",
    "7000, 7000, 12288, 7000 of 12288 MiB of GPU memory is in use",
    "1400, 900, 12288, 900 of 12288 MiB of GPU memory is in use and still falling"
  })
  void tellsLeftoverGpuMemoryFromADesktop(long before, long now, long total, @Nullable String why) {
    assertThat(
            Quiet.leftover(
                new Machines.GpuMemory(before, total), new Machines.GpuMemory(now, total)))
        .isEqualTo(Optional.ofNullable(why));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void givesUpAtTheLimitAndNamesWhoHoldsTheGpu(@TempDir Path tools) throws Exception {
    try (ShellProcess holder = new ShellProcess()) {
      Gpus gpus =
          new FakeNvidiaSmi(tools)
              .answers("sensors", "0, 7000, 12288, 20, 210, 405")
              .answers("holders", holder.pid() + ", 6900")
              .gpus();

      assertThat(Quiet.await(Duration.ofMillis(300), "", Progress.SILENT, gpus).orElseThrow())
          .endsWith("7000 of 12288 MiB of GPU memory is in use (held by: sh)");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noticesARealNeighbour() throws Exception {
    String cpu = ProcessReading.ofThisJvm().orElseThrow().cpuList().replaceAll("\\D.*", "");
    Process neighbour = new ProcessBuilder("taskset", "-c", cpu, "sha256sum", "/dev/zero").start();
    try {
      // This JVM's own work is set against the load, so a compiler thread can hide one window.
      Optional<String> why = Optional.empty();
      while (why.filter(text -> text.contains("other processes")).isEmpty()) {
        why = Quiet.await(Duration.ZERO, cpu, Progress.SILENT, new OshiGpus(List.of()));
      }

      assertThat(why.orElseThrow()).containsPattern("other processes used [01]\\.\\d of 1 CPU");
    } finally {
      neighbour.destroyForcibly();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anInterruptEndsTheWait() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(
            () -> Quiet.await(Duration.ofHours(1), "", Progress.SILENT, new OshiGpus(List.of())))
        .hasMessage("Interrupted while waiting for a quiet machine.");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aToolWithoutADriverAndASensorThatThrowsAreAbsent(@TempDir Path tools) {
    new FakeNvidiaSmi(tools);
    Gpus others = new OshiGpus(List.of());

    assertThat(Gpus.detect(Optional.of(tools.resolve("nvidia-smi")), () -> others))
        .isSameAs(others);
    assertThat(
            Oshi.ifItWorks(
                () -> {
                  throw new UnsatisfiedLinkError("pdh");
                }))
        .isEmpty();
  }
}
