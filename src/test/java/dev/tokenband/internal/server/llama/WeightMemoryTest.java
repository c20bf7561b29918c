package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.launch.MemoryClaim;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightMemoryTest {
  @ParameterizedTest
  @CsvSource({
    "-t 1, true",
    "--no-mmap, false",
    "--load-mode none, false",
    "-lm dio, false",
    "-lm none -lm mmap, true",
    "-lm, true",
    "--mlock, false",
    "-lm mmap+mlock, false",
    "-lm mmap+mlock -lm mmap, true"
  })
  void onlyMappedWeightsThatAreNotLockedLookFree(String flags, boolean mapped) {
    assertThat(WeightMemory.of(setup(flags, "")).mapped()).isEqualTo(mapped);
  }

  @ParameterizedTest
  @CsvSource({"CUDA0, 1000, 0", "MTL0_Mapped, 4000, 3000"})
  void weightsOnMetalStayInRam(String buffer, double inRam, double shared) {
    MemoryClaim claim =
        WeightMemory.of(
            setup(
                "",
                "load_tensors: offloaded 33/33 layers to GPU\nload_tensors: "
                    + buffer
                    + " model buffer size = 3000.00 MiB\n"));

    assertThat(claim.weightsMib()).isEqualTo(inRam);
    assertThat(claim.sharedGpuMib()).isEqualTo(shared);
  }

  @TempDir Path folder;

  private Setup setup(String flags, String log) {
    Disk.replace(folder.resolve("log"), log);
    return new Setup(
        null,
        null,
        new Setup.Model("m", "m", 4000L << 20, null, null),
        Words.split(flags),
        List.of(),
        Map.of(),
        LogReader.read(folder.resolve("log")),
        null,
        List.of());
  }
}
