package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.DraftHead;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.Shared;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge on what real servers logged. */
class SetupJudgeTest {
  private static final DraftExpectation REFUSED =
      new DraftExpectation(DraftHead.REFUSED, "", Double.NaN);
  private static final String ALL_ARCHS = "800,860,890,1200,1210";

  static ServerFacts facts(String name) {
    return LogReader.read(Path.of("fixtures", "logs", name + ".log"));
  }

  private static BuildExpectation build(String archs, String includes, String cpu) {
    return BuildExpectation.of(archs, List.of(includes), List.of(cpu));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7880-cuda-fallback | 1210,800,860,890,1200 | '' | '' | true | PASS build arch: CUDA ARCHS = 800,860,890,1200,1210
          7880-cuda-fallback | '' | 860 | sse3 | true | PASS build arch: CUDA ARCHS = 800,860,890,1200,1210; built with SSE3
          7880-cuda-fallback | 860 | '' | '' | true | REGRESSION build arch: CUDA ARCHS = 800,860,890,1200,1210, expected 860
          7880-cuda-fallback | '' | 750 | '' | true | REGRESSION build arch: CUDA ARCHS = 800,860,890,1200,1210, expected a list that includes 750
          7880-cuda-fallback | '' | '' | SSE3 | false | PASS build arch: built with SSE3
          9222-mtp-unused | 860 | '' | '' | false | REGRESSION build arch: no CUDA arch list and the back end is CPU, expected 860
          9222-vulkan-full | 860 | '' | '' | false | REGRESSION build arch: no CUDA arch list and the back end is Vulkan
          9222-mtp-unused | '' | '' | AVX2 | false | REGRESSION build arch: built without AVX2 (it has SSE3,
          9222-warnings-only | 860 | '' | '' | false | VOID build arch: expected 860, but the log shows no CUDA arch list
          9222-warnings-only | '' | '' | AVX2 | false | VOID build arch: expected AVX2, but the log shows no CPU features
          """)
  void judgesTheBuild(
      String log, String archs, String includes, String cpu, boolean cpuAsked, String message) {
    assertThat(BuildJudge.judge(build(archs, includes, cpu), facts(log), cpuAsked).message())
        .startsWith(message);
  }

  @Test
  void theRightArchsFailWhenTheBuildFellBackUnasked() {
    assertThat(
            BuildJudge.judge(build(ALL_ARCHS, "", ""), facts("7880-cuda-fallback"), false)
                .message())
        .startsWith("REGRESSION build arch: the CUDA build fell back to the CPU")
        .contains("ARCHS = " + ALL_ARCHS, "\n  log: ggml_cuda_init: failed to initialize CUDA");
  }

  @Test
  void theRightArchsPassOnAGpu() {
    assertThat(
            BuildJudge.judge(build("860", "", ""), ReceiptBuilder.setup(1).facts(), false).passed())
        .isTrue();
  }

  @Test
  void aCudaBuildThatPrintsNoArchsIsVoid() {
    ServerFacts ik = LogReader.read(Shared.file("logs/14-ik-cuda-tensor-overrides.log"));

    assertThat(BuildJudge.judge(build("1200", "", ""), ik, false).message())
        .startsWith("VOID")
        .contains("ik_llama.cpp");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          9222-mtp-unused | false | REFUSED | '' | PASS draft head: no speculation
          9222-mtp-unused | | REFUSED | '' | PASS
          9222-mtp-unused | false | LOADED | '' | REGRESSION draft head: no speculation, expected LOADED
          9222-mtp-unused | true | REFUSED | '' | VOID draft head: expected REFUSED, but the log and /slots contradict
          9222-mtp-loaded | false | LOADED | '' | VOID
          9222-mtp-loaded | true | LOADED | mtp | PASS draft head: loaded as draft-mtp
          9222-mtp-loaded | true | LOADED | ngram-mod | REGRESSION draft head: loaded as draft-mtp, expected LOADED as ngram-mod
          9222-ngram | true | REFUSED | '' | REGRESSION
          9222-ngram | true | LOADED | ngram-mod | PASS
          5649-draft-model | true | LOADED | draft-simple | PASS
          5649-cpu | false | REFUSED | '' | PASS
          5649-cpu | true | REFUSED | '' | REGRESSION
          5649-cpu | | REFUSED | '' | VOID draft head: expected REFUSED, but neither the log nor /slots
          5649-cpu | true | LOADED | draft-mtp | VOID draft head: expected LOADED as draft-mtp, but the log does not name
          9222-mtp-refused | | REFUSED | '' | VOID draft head: expected REFUSED, but the log does not show a server that became ready
          9222-mtp-refused | | LOADED | '' | REGRESSION draft head: refused by the server
          """)
  void judgesTheDraftHead(String log, Boolean slots, DraftHead state, String type, String message) {
    assertThat(
            DraftJudge.atReady(new DraftExpectation(state, type, Double.NaN), facts(log), slots)
                .message())
        .startsWith(message);
  }

  @Test
  void aDraftVerdictQuotesBothWitnesses() {
    assertThat(DraftJudge.atReady(REFUSED, facts("9222-mtp-loaded"), true).message().lines())
        .startsWith("REGRESSION draft head: loaded as draft-mtp, expected REFUSED")
        .contains(
            "  log: srv load_model: speculative decoding context initialized",
            "  /slots: speculative = true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          REFUSED | NaN | 0 | 0 | PASS
          REFUSED | NaN | 3 | 0 | REGRESSION drafting: draft_n shows 3 drafted tokens
          LOADED | NaN | 10 | 0 | PASS
          LOADED | 0.6 | 10 | 6 | PASS drafting: 60.0% accepted (6 of 10 drafted tokens)
          LOADED | 0.6 | 10 | 5 | REGRESSION drafting: 50.0% accepted (5 of 10 drafted tokens), expected at least 60.0%
          LOADED | 0.6 | 0 | 0 | VOID drafting: no token was drafted
          LOADED | 0.6 | 5 | 6 | VOID
          """)
  void judgesWhatWasDrafted(
      DraftHead state, double least, long drafted, long accepted, String message) {
    assertThat(
            DraftJudge.afterRuns(new DraftExpectation(state, "", least), drafted, accepted)
                .message())
        .startsWith(message);
  }

  @Test
  void warnsOfAHeadThatNeverDrafts() {
    assertThat(
            DraftJudge.afterRuns(new DraftExpectation(DraftHead.LOADED, "", Double.NaN), 0, 0)
                .warning())
        .contains("drafted nothing");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          9222-vulkan-full | GPU | 7 | PASS placement: GPU (5/5 layers offloaded, 7.57 MiB on the GPU)
          9222-vulkan-full | GPU | 8 | REGRESSION placement: GPU (5/5 layers offloaded, 7.57 MiB on the GPU), expected GPU with at least 8 MiB
          9222-vulkan-cpu-moe | GPU | 0 | REGRESSION placement: HYBRID (5/5 layers
          9222-vulkan-cpu-moe | HYBRID | 5 | PASS
          9222-vulkan-no-layers | CPU | 0 | PASS placement: CPU
          7880-cuda-fallback | HYBRID | 0 | REGRESSION placement: CPU, expected HYBRID
          9222-warnings-only | CPU | 0 | VOID placement: expected CPU, but the log does not show where
          """)
  void judgesPlacement(String log, Placement placement, int mib, String message) {
    assertThat(SetupJudge.placement(new PlacementExpectation(placement, mib), facts(log)).message())
        .startsWith(message);
  }

  @Test
  void warnsOfUnusedVectorInstructionsWhereTheCpuWorks() {
    Machine modern = machine("SSE3", "AVX", "AVX2", "BMI2");

    assertThat(BuildJudge.unusedCpuFeatures(facts("9222-vulkan-cpu-moe"), modern))
        .get()
        .asString()
        .contains("CPU's AVX, AVX2, so");
    assertThat(BuildJudge.unusedCpuFeatures(facts("9222-vulkan-full"), modern)).isEmpty();
    assertThat(BuildJudge.unusedCpuFeatures(facts("9222-warnings-only"), modern)).isEmpty();
    assertThat(BuildJudge.unusedCpuFeatures(facts("5649-cpu"), machine("SSE3"))).isEmpty();
  }

  private static Machine machine(String... features) {
    return new Machine("box", "Linux", "cpu", 2, List.of(features), null, 1024, List.of(), null);
  }
}
