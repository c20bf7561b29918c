package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.judge.SetupDifferences.Side;
import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.ReceiptBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SetupDifferencesTest {
  private static final Setup BEFORE = ReceiptBuilder.setup(8646);

  private static Machine machine(double load) {
    return new Machine("box", "Linux", "cpu", 2, List.of(), null, 1024, List.of(), load);
  }

  private static Setup setup(
      Setup.Build build, Setup.Model model, String flags, ServerFacts facts) {
    return new Setup(
        null, build, model, Words.split(flags), List.of(), Map.of(), facts, null, List.of());
  }

  private static List<String> fromBefore(Setup after) {
    return SetupDifferences.between(new Side(BEFORE, null, null), new Side(after, null, null));
  }

  @Test
  void listsTheLikeliestCauseFirst() {
    ServerFacts facts =
        new ServerFacts(
            1,
            "Vulkan",
            List.of(520),
            List.of("AVX"),
            20,
            49,
            Placement.HYBRID,
            4000.0,
            null,
            "loaded",
            "draft-mtp",
            false,
            "q8_0",
            "q4_0",
            4,
            33024,
            true,
            null,
            List.of(),
            Map.of(),
            null);
    Setup after =
        setup(
            new Setup.Build("x", "PATH", null, "0123456789", Map.of()),
            new Setup.Model("other.gguf", null, null, null, "f"),
            "-ngl -1 --n-cpu-moe 34",
            facts);

    assertThat(
            SetupDifferences.between(
                new Side(BEFORE, machine(0.1), 0.8), new Side(after, machine(3), 0.4)))
        .containsExactly(
            "CPU features: now without AVX2, FMA",
            "CUDA archs: now without 860; with 520",
            "back end: CUDA -> Vulkan",
            "placement: HYBRID (49/49 layers offloaded, 9800 MiB on the GPU) -> HYBRID (20/49 layers offloaded, 4000 MiB on the GPU)",
            "draft head: none -> draft-mtp",
            "draft acceptance: 80% -> 40%",
            "flash attention: on -> off",
            "K cache type: f16 -> q8_0",
            "V cache type: f16 -> q4_0",
            "threads: 8 -> 4",
            "flags: now without -ngl 99; with -ngl -1",
            "model: moe-30b-q4.gguf -> other.gguf",
            "build: release 8646, version 8646, SHA-256 "
                + BEFORE.build().sha256().substring(0, 8)
                + " -> PATH, SHA-256 01234567",
            "machine load: 0.1 -> 3.0");
  }

  @Test
  void aLostCacheComesFirstAndAMendedOneLast() {
    Side cached = new Side(null, null, 0.8, new CacheUse(6000, 0));
    Side uncached = new Side(null, null, 0.4, new CacheUse(6000, 3500));

    assertThat(SetupDifferences.between(cached, uncached))
        .containsExactly(
            "tokens seen before and evaluated again: 0 of 6000 -> 3500 of 6000",
            "draft acceptance: 80% -> 40%");
    assertThat(SetupDifferences.between(uncached, cached))
        .containsExactly(
            "draft acceptance: 40% -> 80%",
            "tokens seen before and evaluated again: 3500 of 6000 -> 0 of 6000");
  }

  @Test
  void noiseOrderAndSilenceAreNoDifferences() {
    Setup quiet =
        setup(BEFORE.build(), BEFORE.model(), "--n-cpu-moe 34 -ngl 99", ServerFacts.UNKNOWN);

    assertThat(
            SetupDifferences.between(
                new Side(BEFORE, machine(0.1), 0.8), new Side(quiet, machine(0.3), 0.79)))
        .isEmpty();
    assertThat(fromBefore(null)).isEmpty();
  }

  @Test
  void seesOtherContentsUnderTheSameNames() {
    Setup.Build build = BEFORE.build();
    Setup after =
        setup(
            new Setup.Build(
                build.binary(),
                build.origin(),
                build.version(),
                build.sha256(),
                Map.of("libllama.so", "new")),
            new Setup.Model(BEFORE.model().name(), null, null, null, "new"),
            "-ngl 99 --n-cpu-moe 34",
            BEFORE.facts());

    assertThat(fromBefore(after))
        .containsExactly(
            "model: moe-30b-q4.gguf has other contents",
            "build: the same binary with another libllama.so");
  }

  @Test
  void aLargerModelThatStillFitsTheGpuIsNoChangeOfPlacement() {
    Setup small = setup(null, BEFORE.model(), "", SetupJudgeTest.facts("7700-h100-cuda"));
    ServerFacts more = SetupJudgeTest.facts("7700-h100-cuda-larger");
    Setup large = setup(null, new Setup.Model("large.gguf", null, null, null, "f"), "", more);
    Side before = new Side(small, null, null);

    assertThat(SetupDifferences.between(before, new Side(large, null, null)))
        .containsExactly("model: moe-30b-q4.gguf -> large.gguf");
    assertThat(
            SetupDifferences.between(
                before, new Side(setup(null, BEFORE.model(), "", more), null, null)))
        .singleElement()
        .asString()
        .startsWith("placement: GPU (21/21");
  }

  @Test
  void seesRepeatedFlagsWhoseOrderChanged() {
    Side four = new Side(setup(null, BEFORE.model(), "-b 8 -b 4", ServerFacts.UNKNOWN), null, null);
    Side eight =
        new Side(setup(null, BEFORE.model(), "-b 4 -b 8", ServerFacts.UNKNOWN), null, null);

    assertThat(SetupDifferences.between(four, eight))
        .containsExactly("flags: now without -b 8 -b 4; with -b 4 -b 8");
  }

  @Test
  void aTypeThatOnlyOneLogNamesIsNoDifference() {
    Setup named = setup(null, BEFORE.model(), "", SetupJudgeTest.facts("9222-mtp-loaded"));
    Setup unnamed =
        new Setup(
            null,
            null,
            BEFORE.model(),
            List.of(),
            List.of(),
            Map.of(),
            ServerFacts.UNKNOWN,
            true,
            List.of());

    assertThat(SetupDifferences.between(new Side(named, null, null), new Side(unnamed, null, null)))
        .isEmpty();
  }
}
