package dev.tokenband.internal.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that people published, from CUDA, ROCm, Metal, Vulkan and CPU machines. */
class PublicLogsTest {
  @TestFactory
  Stream<DynamicTest> eachLogGivesItsExpectedFacts() throws IOException {
    return ExpectedFacts.tests(Shared.file("logs"));
  }

  @TestFactory
  Stream<DynamicTest> eachLogOfAnotherServerGivesItsExpectedFacts() throws IOException {
    return ExpectedFacts.tests(Shared.file("other-tools"));
  }

  @ParameterizedTest
  @CsvSource({
    "01, HYBRID, 1242.03, true, f16, 10",
    "02, GPU, 8148.38, true, f16, 40",
    "03, GPU, 63980.86, true, f16, 36",
    "04, GPU, 22454.03, true, f16, 20",
    "05, HYBRID, 22095.88, false, f16, 40",
    "06, , , , , 40",
    "07, , , , , 40",
    "08, GPU, 20583.34, true, f16, 16",
    "09, GPU, 7798.32, true, f16, 4",
    "11, HYBRID, 1740.74, true, f16, 6",
    "14, HYBRID, 4402.9, true, q8_0, 64",
    "15, CPU, 0, true, f16, 30",
    "16, HYBRID, 6115.01, true, q8_0, 56",
    "17, GPU, 1834.82, true, f16, 4",
    "18, HYBRID, 3317.37, true, q8_0, 16",
    "26, , , , , 5",
    "27, CPU, 0, , , 8"
  })
  void readsPlacementAndTuning(
      String number, Placement placement, Double gpuMib, Boolean flash, String keys, int threads)
      throws IOException {
    assertThat(read(number))
        .extracting("placement", "gpuMib", "flashAttention", "keyCacheType", "threads")
        .containsExactly(placement, gpuMib, flash, keys, threads);
  }

  @ParameterizedTest
  @CsvSource({
    "06, out of memory: allocating 16818.08 MiB on device 0",
    "07, CUDA error: out of memory",
    "10, the model could not be loaded",
    "13, out of memory: radv/amdgpu: Not enough memory",
    "16, CUDA error: no kernel image",
    "23, failed to create MTP context: context type MTP requested but model doesn't"
  })
  void namesTheCauseAndNotItsEchoes(String number, String cause) throws IOException {
    assertThat(read(number).failure()).startsWith(cause);
  }

  private static ServerFacts read(String number) throws IOException {
    try (var logs = Files.newDirectoryStream(Shared.file("logs"), number + "-*.log")) {
      return LogReader.read(logs.iterator().next());
    }
  }
}
