package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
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
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.testing.Gate;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * What only a real GPU can show. Name a llama-server built for it in {@code gpu.binary}, and the
 * ARCHS list of a CUDA build in {@code gpu.archs}. Nothing else may use the GPU meanwhile.
 */
@EnabledIfSystemProperty(
    named = "gpu.binary",
    matches = ".+",
    disabledReason = "Give -Dgpu.binary=/path/to/llama-server, built for this machine's GPU.")
class GpuSuite {
  private static final String MODEL = "synthetic:dense,width=1024,layers=20";
  private static final String SLOWER_MODEL = "synthetic:dense,width=1024,layers=22";

  @LlamaServer(
      model = "${model}",
      args = "-ngl ${layers:99}",
      env = {"CUDA_VISIBLE_DEVICES=${device:0}", "GGML_VK_VISIBLE_DEVICES=${device:0}"})
  @Context(512)
  static class Suite {
    @Test
    @Fenced({Fence.NETNS, Fence.QUIET})
    @Workload(tokens = 1024)
    @ExpectPlacement(value = Placement.GPU, minGpuMiB = 200)
    @ExpectDraftHead(DraftHead.REFUSED)
    @ExpectBand(metric = Metric.PEAK_VRAM_MIB, range = "${vram:200..}")
    void onGpu() {}

    @Test
    @ExpectBuildArch("${archs}")
    void arch() {}

    @Test
    @Context({64, 8192})
    @Workload(repeats = 10)
    void plain() {}

    @Test
    @LlamaServer(model = "synthetic:moe", args = "-ngl 99 --n-cpu-moe ${experts}")
    @ExpectPlacement(Placement.HYBRID)
    void hybrid() {}

    @Test
    @Concurrency(value = 8, windowSeconds = 3)
    @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 1)
    void parallel() {}

    @Test
    @ExpectNoSlowerThan(model = MODEL, args = "-ngl 99")
    void compared() {}
  }

  private static Gate gate(String name) {
    String binary = System.getProperty("gpu.binary");
    return new Gate(Suite.class, Path.of("target", "benchmarks", "gpu", name))
        .set("tokenband.binary", binary)
        .set("model", MODEL);
  }

  @Test
  void everyRunIsMeteredOnTheGpu() {
    Gate.Result result = gate("metered").run("onGpu").passed();

    TestReceipt receipt = result.receipt();
    System.out.println(receipt.machine().kind() + "\n" + result.printed());
    assertThat(receipt.machine().gpus()).isNotEmpty();
    assertThat(receipt.runs())
        .allMatch(run -> run.usage().peakVramMib() >= receipt.setup().facts().gpuMib());
    List<String[]> decoding =
        result
            .file("telemetry-1hz.csv")
            .lines()
            .filter(row -> row.contains(",decode,"))
            .map(row -> row.split(",", -1))
            .toList();
    assertThat(decoding).hasSizeGreaterThan(receipt.runs().size());
    for (String[] cells : decoding) {
      assertThat(List.of(cells).subList(9, 13)).allMatch(cell -> Double.parseDouble(cell) > 0);
    }
  }

  @Test
  void aBandOnVramCanFail() {
    assertThat(gate("vram").set("vram", "..100").run("onGpu").failure())
        .startsWith("REGRESSION peak VRAM");
  }

  @Test
  void layersLeftOnTheCpuFailPlacement() {
    assertThat(gate("partial").set("layers", 10).run("onGpu").failure())
        .startsWith("REGRESSION placement")
        .contains("HYBRID");
  }

  @Test
  void aHiddenGpuFailsPlacement() {
    assertThat(gate("hidden").set("device", 99).run("onGpu").failure())
        .startsWith("REGRESSION placement")
        .contains("CPU");
  }

  @Test
  @EnabledIfSystemProperty(named = "gpu.archs", matches = ".+")
  void theArchListHoldsOnlyWhileTheGpuIsUsed() {
    Gate gate = gate("arch").set("archs", System.getProperty("gpu.archs"));

    gate.run("arch").passed();
    assertThat(gate.set("device", 99).run("arch").failure())
        .startsWith("REGRESSION build arch")
        .contains("CPU");
    assertThat(gate("other-arch").set("archs", "350").run("arch").failure())
        .startsWith("REGRESSION build arch");
  }

  @Test
  void expertsOnTheCpuAreHybrid() {
    gate("hybrid").set("experts", 2).run("hybrid").passed();
    assertThat(gate("not-hybrid").set("experts", 0).run("hybrid").failure())
        .startsWith("REGRESSION placement");
  }

  @Test
  void thousandsOfTokensASecondAreVerified() {
    Gate.Result result = gate("fast").set("model", "synthetic:tiny").run("plain").passed();

    System.out.println(result.printed());
    assertThat(result.receipt().runs()).extracting(Run::status).doesNotContain("withheld");
  }

  @Test
  void parallelStreamsAreVerified() {
    System.out.println(gate("parallel").run("parallel").passed().printed());
  }

  @Test
  void anUnchangedServerPassesAComparison() {
    System.out.println(gate("unchanged").run("compared").passed().printed());
  }

  @Test
  void twoMoreLayersInTwentyAreCaught() {
    String message = gate("slower").set("model", SLOWER_MODEL).run("compared").failure();

    System.out.println(message);
    assertThat(message).startsWith("REGRESSION decode at 512");
  }

  @Test
  void aComparisonNamesLayersThatLeftTheGpu() {
    String message = gate("moved").set("layers", 19).run("compared").failure();

    System.out.println(message);
    assertThat(message).startsWith("REGRESSION decode at 512").containsIgnoringCase("placement");
  }
}
