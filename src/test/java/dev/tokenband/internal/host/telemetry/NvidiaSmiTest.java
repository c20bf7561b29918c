package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Timeout(60)
class NvidiaSmiTest {
  @TempDir Path folder;

  @Test
  void addsUpCardsAndSkipsWarnings() {
    Gpus gpus =
        new FakeNvidiaSmi(folder)
            .answers("names", "0, NVIDIA GeForce RTX 3060", "1, Tesla P40")
            .answers("holders", "11, 200", "12, [N/A]", "13, 9000", "11, 100")
            .answers(
                "sensors",
                "WARNING: infoROM is corrupted at gpu 0000:03:00.0, see the manual",
                "0, 5006, 12288, 120.50, 1852, 7301",
                "1, 100, 24576, [Not Supported], 544, 405")
            .gpus();

    assertThat(gpus.names()).containsExactly("NVIDIA GeForce RTX 3060", "Tesla P40");
    assertThat(gpus.read()).isEqualTo(new GpuReading(5106.0, 36864.0, 120.5, 1852.0, 7301.0));
    assertThat(gpus.holders()).containsExactly(13L, 11L, 12L);
  }

  @Test
  void aToolWithoutADriverIsNoGpu() {
    Gpus gpus = new FakeNvidiaSmi(folder).gpus();

    assertThat(gpus.names()).isEmpty();
    assertThat(Machines.gpuMemory(gpus)).isEmpty();
    assertThat(Sensors.probe(gpus))
        .filteredOn(sensor -> sensor.name().equals("VRAM"))
        .singleElement()
        .matches(vram -> vram.reading() == null && vram.advice().contains("nvidia-smi"));
  }

  @Test
  void unifiedMemoryGivesPowerButNoVram() {
    Gpus gpus =
        new FakeNvidiaSmi(folder)
            .answers("names", "0, NVIDIA GB10")
            .answers("sensors", "0, [N/A], [N/A], 31.2, 2400, [N/A]")
            .gpus();

    assertThat(Machines.gpuMemory(gpus)).isEmpty();
    assertThat(Sensors.probe(gpus))
        .contains(new Sensors.Sensor("VRAM", null, "This GPU's driver does not report it."))
        .anyMatch(sensor -> "31 W".equals(sensor.reading()));
  }

  @Test
  void aFeedThatEndsKeepsNoOldReading() throws Exception {
    FakeNvidiaSmi tool =
        new FakeNvidiaSmi(folder).answers("sensors", "0, 900, 12288, 20, 210, 405");
    try (Gpus.Feed feed = tool.gpus().openFeed()) {
      while (feed.latest().usedMib() == null) {
        Thread.sleep(10);
      }
      Files.delete(folder.resolve("sensors"));
      while (feed.latest().usedMib() != null) {
        Thread.sleep(10);
      }

      assertThat(feed.latest()).isEqualTo(GpuReading.NONE);
    }
  }

  @Test
  void onlyTheCardsThatAServerCanSeeCount() {
    Gpus gpus =
        new FakeNvidiaSmi(folder)
            .answers("names", "0, NVIDIA GeForce RTX 3060", "1, Tesla P40")
            .answers("sensors", "0, 9000, 12288, 20, 210, 405", "1, 100, 24576, 20, 210, 405")
            .gpus();

    assertThat(
            gpus.visibleTo(Map.of("CUDA_VISIBLE_DEVICES", "1", "CUDA_DEVICE_ORDER", "PCI_BUS_ID"))
                .read()
                .usedMib())
        .isEqualTo(100);
    assertThat(gpus.visibleTo(Map.of("CUDA_VISIBLE_DEVICES", "")).names()).isEmpty();
    // CUDA may number unlike cards in another order, so then all count.
    assertThat(gpus.visibleTo(Map.of("CUDA_VISIBLE_DEVICES", "1")).read().usedMib())
        .isEqualTo(9100);
  }
}
