package dev.tokenband.features.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBuildArch;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.Fence;
import dev.tokenband.Fenced;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.testing.CompatServers;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealVocabularies;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same gate on the other real builds that ci/install-servers provides. */
@Tag("compat")
@NeedsServer
class CompatibilityTest {
  private static final String CUDA_ARCHS = "800,860,890,1200,1210";

  @TempDir Path output;

  @Context({40, 300})
  @Workload(tokens = 256, repeats = 2)
  static class Suite {
    @Test
    @LlamaServer(release = "${release}", model = "${model:synthetic:tiny}", args = "-t 1")
    @Fenced(Fence.NETNS)
    @ExpectBuildArch(cpu = "SSE3")
    @ExpectDraftHead(DraftHead.REFUSED)
    @ExpectPlacement(Placement.CPU)
    @ExpectBand(range = "${band:0.01..}")
    void gate() {}

    @Test
    @LlamaServer(release = "${release}", model = "synthetic:moe", args = "-t 1 --host 127.0.0.1")
    @Context(300)
    @Workload(tokens = 256, chat = true, prefillOnce = true)
    void chatOnAPort() {}

    @Test
    @LlamaServer(
        release = CompatServers.CUDA_RELEASE,
        model = "synthetic:tiny",
        env = "LD_LIBRARY_PATH=${LD_LIBRARY_PATH}")
    @ExpectBuildArch(CUDA_ARCHS)
    void cudaUnasked() {}

    @Test
    @LlamaServer(
        release = CompatServers.CUDA_RELEASE,
        model = "synthetic:tiny",
        args = "-t 1 -ngl 0",
        env = "LD_LIBRARY_PATH=${LD_LIBRARY_PATH}")
    @ExpectBuildArch(value = "${archs:}", includes = "860")
    void cudaOnCpu() {}

    @Test
    @LlamaServer(
        model = "synthetic:moe",
        // With batches of one, the software device compiles fewer shaders.
        args = "-t 1 -fa off -ub 1 --no-warmup -ngl 99 --n-cpu-moe ${experts}",
        env = {
          "GGML_VK_VISIBLE_DEVICES=${GGML_VK_VISIBLE_DEVICES}",
          "VK_ICD_FILENAMES=${VK_ICD_FILENAMES}"
        })
    @Context(8)
    @Workload(tokens = 4, repeats = 1)
    @ExpectPlacement(value = Placement.HYBRID, minGpuMiB = 1)
    void vulkan() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-t 1 -fa on --mmap")
    @Context(40)
    @ExpectNoSlowerThan(release = "5649", metrics = Metric.PEAK_RSS_MIB, budgetSeconds = 1)
    void againstAnOlderSpelling() {}
  }

  private Gate gate(Map<String, String> parameters) {
    Gate gate = new Gate(Suite.class, output).set("tokenband.offline", true);
    parameters.forEach(gate::set);
    return gate;
  }

  static List<String> releases() {
    return CompatServers.RELEASES;
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyReleasePassesAndRegresses(String release) {
    Gate gate = gate(Map.of("release", release));

    TestReceipt receipt = gate.run("gate").passed().receipt();
    assertThat(receipt.setup().build().origin()).contains(release);
    assertThat(receipt.runs())
        .allMatch(run -> run.outputTokens() == 256 && run.identity().equals("ok"));
    gate.run("chatOnAPort").passed();
    assertThat(gate.set("band", "1e9..").run("gate").failure())
        .contains("REGRESSION decode at 40", "REGRESSION decode at 300");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyReleaseVerifiesWithRealVocabularies(String release) {
    for (RealVocabularies vocabulary : RealVocabularies.values()) {
      gate(Map.of("release", release)).set("model", vocabulary.model()).run("gate").passed();
    }
  }

  @Test
  void aCudaBuildThatFellBackToTheCpuFailsAlthoughItsArchIsRight() {
    Gate.Result result = gate(CompatServers.cudaEnv()).run("cudaUnasked");

    assertThat(result.failure()).startsWith("REGRESSION build arch").contains("CPU");
    assertThat(result.receipt().buildArch().read()).isEqualTo(CUDA_ARCHS);
  }

  @Test
  void theArchListOfACudaBuildIsJudged() {
    gate(CompatServers.cudaEnv()).set("archs", CUDA_ARCHS).run("cudaOnCpu").passed();
    assertThat(gate(CompatServers.cudaEnv()).set("archs", "860").run("cudaOnCpu").failure())
        .contains(CUDA_ARCHS);
  }

  @Test
  void expertsOnTheCpuAreHybridAlthoughEveryLayerIsOffloaded() {
    Gate gate = gate(CompatServers.vulkanEnv());

    assertThat(gate.set("experts", 2).run("vulkan").passed().receipt().placement())
        .startsWith("HYBRID");
    assertThat(gate.set("experts", 0).run("vulkan").failure())
        .startsWith("REGRESSION placement")
        .contains("GPU");
  }

  @Test
  void aReferenceGetsTheFlagsInItsOwnSpelling() {
    Setup reference =
        gate(Map.of()).run("againstAnOlderSpelling").receipt().comparison().reference();

    assertThat(reference.flags()).containsExactly("-t", "1", "-fa");
    assertThat(reference.facts().flashAttention()).isTrue();
  }
}
