package dev.tokenband.internal.server.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.DraftHead;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.result.FactExpectations;
import dev.tokenband.internal.core.result.FactKeys;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The logs of vLLM, SGLang and Ollama, and the ways in which each slows down silently. */
class EngineLogsTest {
  private static final Path LOGS = CapturedLogsTest.LOGS.resolve("engines");
  private static final String VLLM = "vllm-written.log";
  private static final String SGLANG = "sglang-written.log";

  @TempDir Path folder;

  private static String text(String name) throws IOException {
    return Files.readString(LOGS.resolve(name));
  }

  private ServerFacts read(String text) throws IOException {
    return LogReader.read(Files.writeString(folder.resolve("server.log"), text));
  }

  private ServerFacts edited(String name, String old, String replacement) throws IOException {
    assertThat(text(name)).contains(old);
    return read(text(name).replace(old, replacement.replace("~", "\n")));
  }

  @TestFactory
  Stream<DynamicTest> eachLogGivesItsExpectedFacts() throws IOException {
    return ExpectedFacts.tests(LOGS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          enforce_eager=False # enforce_eager=True # engine.cuda_graphs # none
          GPU KV cache # CUDAGraphMode.FULL_AND_PIECEWISE is not supported with X backend; setting cudagraph_mode=PIECEWISE~GPU KV cache # engine.cuda_graphs # piecewise
          ImportError: an # From now on cudagraph_mode is halved. An # engine.cuda_graphs #
          Graph capturing finished # Skipping CUDA graph capture # engine.cuda_graphs # none
          Graph capturing finished # Graphs are made # engine.cuda_graphs #
          enable_prefix_caching=True # enable_prefix_caching=False # engine.prefix_caching # false
          enable_prefix_caching=True # prefix_cache=True # engine.prefix_caching #
          Model loading # Total CPU offloaded parameters: 4.02~Model loading # placement # HYBRID
          'max_model_len': 8192 # 'cpu_offload_gb': 4.0 # placement #
          Model loading took # The model needs # placement #
          device_config=cuda # device_config=cpu # placement # CPU
          device_config=cuda # device_config=tpu # placement #
          cuda.py # rocm.py # backend # ROCm
          cuda.py # selector.py # backend #
          tensor_parallel_size=1 # tensor_parallel_size=2 # gpu_mib #
          ImportError: an # Your GPU does not have native support for FP8. An # engine.kernel_fallbacks # no-native-fp8
          speculative_config=None # speculative_config=SpeculativeConfig(method='eagle3', num_spec_tokens=2) # draft_type # eagle3
          speculative_config=None # speculative_config=Drafter(on) # draft_state #
          """)
  void readsVllmOrSaysUnknown(String old, String replacement, String key, String value)
      throws IOException {
    assertThat(FactKeys.valueIn(edited(VLLM, old, replacement), key)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          disable_radix_cache=False # disable_radix_cache=True # engine.prefix_caching # false
          cpu_offload_gb=0 # cpu_offload_gb=8 # placement # HYBRID
          cpu_offload_gb=0 # host_gb=8 # placement #
          Capture cuda graph end # Graphs done # engine.cuda_graphs #
          Use fa3 # Use triton # backend #
          Load weight end # Using default MoE kernel config.~Load weight end # engine.kernel_fallbacks # default-moe-config
          speculative_algorithm=None # speculative_algorithm='EAGLE' # draft_state # loaded
          """)
  void readsSglangOrSaysUnknown(String old, String replacement, String key, String value)
      throws IOException {
    assertThat(FactKeys.valueIn(edited(SGLANG, old, replacement), key)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({"1, HYBRID", "2, GPU"})
  void readsWhereOllamasOwnEnginePutsTheLayers(int layers, Placement placement) throws IOException {
    ServerFacts facts =
        read(
            text("ollama-0.24-engine.log")
                .replace("offloaded 0/2", "offloaded " + layers + "/2")
                .replace("device=CPU size=\"238.9 KiB", "device=CUDA0 size=\"1.5 GiB"));

    assertThat(facts)
        .extracting("backend", "placement", "gpuMib")
        .containsExactly("CUDA", placement, 1536.0);
  }

  @Test
  void theLastStartCounts() throws IOException {
    String eager = text(VLLM).replace("enforce_eager=False", "enforce_eager=True");
    String llama = Files.readString(CapturedLogsTest.LOGS.resolve("5649-cpu.log"));

    assertThat(read(eager + text(VLLM))).isEqualTo(read(text(VLLM)));
    assertThat(read(llama + text(VLLM) + text(SGLANG))).isEqualTo(read(text(SGLANG)));
    assertThat(read(text(VLLM) + llama).engine()).isNull();
    assertThat(read(text("ollama-0.24-flash.log") + text("ollama-0.24-engine.log")))
        .isEqualTo(read(text("ollama-0.24-engine.log")));
  }

  @Test
  void onlyAnExceptionThatEndsTheServerIsAFailure() throws IOException {
    String error = "(EngineCore pid=9) ERROR 03-02 10:05:00 [core.py:1] ";

    assertThat(read(text(VLLM) + error + "ValueError: a bad request").failure()).isNull();
    assertThat(
            read(text(VLLM)
                    + (error + "ValueError: a bad request\n")
                    + (error + "EngineCore encountered a fatal error.\n")
                    + (error + "torch.OutOfMemoryError: CUDA out of memory.\n")
                    + "EngineDeadError: see above")
                .failure())
        .isEqualTo("torch.OutOfMemoryError: CUDA out of memory.");
  }

  @ParameterizedTest
  @ValueSource(strings = {VLLM, SGLANG})
  void theKeyInTheSettingsIsNeverQuoted(String name) throws IOException {
    assertThat(text(name)).contains("not-a-real-key");
    assertThat(Json.line(read(text(name)))).doesNotContain("not-a-real-key");
  }

  @ParameterizedTest
  @ValueSource(strings = {VLLM, SGLANG, "ollama-0.24-cpu.log"})
  void aCollectorsPrefixChangesNothing(String name) throws IOException {
    String collected = text(name).replaceAll("(?m)^", "llm-1  | 2026-03-02T10:00:00.000000000Z ");

    assertThat(read(collected.replace("\n", "\r\n"))).isEqualTo(read(text(name)));
    assertThat(read(text(name).replace(' ', '\u00a0'))).isEqualTo(read(text(name)));
  }

  @Test
  void whatDifferedNamesTheSilentSlowdowns() throws IOException {
    String slower =
        text(VLLM)
            .replace("enforce_eager=False", "enforce_eager=True")
            .replace("caching=True", "caching=False")
            .replace("Using FLASH_ATTN", "Using TRITON_ATTN")
            .replace("90,112", "90,000");

    assertThat(SetupDifferences.between(side(text(VLLM)), side(slower)))
        .containsExactly(
            "CUDA graphs: full_and_piecewise -> none",
            "attention back end: FLASH_ATTN -> TRITON_ATTN",
            "prefix caching: on -> off");
  }

  private SetupDifferences.Side side(String log) throws IOException {
    return new SetupDifferences.Side(setup(read(log)), null, null);
  }

  private static Setup setup(ServerFacts facts) {
    Setup.Model model = new Setup.Model("m", null, null, null, null);
    return new Setup(null, null, model, List.of(), List.of(), Map.of(), facts, null, List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          engine.cuda_graphs=FULL_AND_PIECEWISE # PASS
          engine.cuda_graphs != none # PASS
          engine.cuda_graphs=piecewise # REGRESSION
          engine.prefix_caching!=true # REGRESSION
          engine.kernel_fallbacks=none # PASS
          engine.kv_cache_tokens>=90112 # PASS
          engine.kv_cache_tokens>=100000 # REGRESSION
          context_per_slot<=4096 # REGRESSION
          gpu_mib=8704 # PASS
          flash_attention=false # VOID
          flash_attention!=true # VOID
          """)
  void expectedFactsAreJudged(String fact, Outcome outcome) throws IOException {
    Expectations expected =
        new Expectations(List.of(), null, null, null, FactExpectations.parseAll(List.of(fact)));

    assertThat(SetupProofs.of(setup(read(text(VLLM)))).atReady(expected))
        .extracting(Verdict::outcome)
        .containsExactly(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          cuda_graphs=none # engine.cuda_graphs
          flash_attention # key=value
          threads=4, flash_attention=true # a string of its own
          flash_attention!=maybe # true, false
          placement!=GUP # cpu, hybrid, gpu
          context_per_slot=4K # plain digits
          backend>=CUDA # not a number
          """)
  void aMistypedFactIsRefusedWithItsFix(String fact, String fix) {
    assertThatThrownBy(() -> FactExpectations.parseAll(List.of(fact)))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContaining(fix);
  }

  @ParameterizedTest
  @CsvSource({
    "vllm-0.19-rocm-ready, TRITON_ATTN, none, 370656, default-moe-config",
    "vllm-dgx-spark-ready, FLASH_ATTN, full_and_piecewise, 1191213, none",
    "vllm-0.23-nvcc-missing, FLASH_ATTN, full_and_piecewise, 1343840,",
    "sglang-ready, flashinfer, on, 25169, none",
    "sglang-dflash-ready, flashinfer, on, 185897, none"
  })
  void readsPublicLogs(
      String name, String attention, String graphs, long tokens, String fallbacks) {
    ServerFacts facts = LogReader.read(Shared.file("other-tools/" + name + ".log"));

    assertThat(facts.placement()).isEqualTo(Placement.GPU);
    assertThat(facts.engine())
        .extracting("attentionBackend", "cudaGraphs", "kvCacheTokens")
        .containsExactly(attention, graphs, tokens);
    assertThat(FactKeys.valueIn(facts, "engine.kernel_fallbacks")).isEqualTo(fallbacks);
  }

  @Test
  void anAcceptanceThatTheServerDoesNotReportIsVoid() throws IOException {
    SetupProofs proofs =
        SetupProofs.of(setup(edited(SGLANG, "algorithm=None", "algorithm='EAGLE'")));
    DraftExpectation expected = new DraftExpectation(DraftHead.LOADED, "eagle", 0.5);

    assertThat(proofs.draftHead(expected).outcome()).isEqualTo(Outcome.PASS);
    assertThat(proofs.drafting(expected).orElseThrow().message())
        .startsWith("VOID")
        .contains("count any drafted tokens");
  }

  @Test
  void aRealVllmShowsItsEagerModeAndItsFallback() throws IOException {
    ServerFacts facts = read(text("vllm-0.32.0-cpu.log"));

    assertThat(
            Stream.of(
                    "version",
                    "cuda_graphs",
                    "prefix_caching",
                    "kv_cache_tokens",
                    "kernel_fallbacks")
                .map(key -> FactKeys.valueIn(facts, "engine." + key)))
        .containsExactly("0.32.0", "none", "true", "46592", "no-onednn");
  }

  @ParameterizedTest
  @CsvSource({
    "vllm-0.13-awq-forced.log, engine.kernel_fallbacks, unoptimized-awq",
    "koboldcpp-1.119-windows-overrides.log, ready, true",
    "journal-ollama-cpu-fallback-cut.log, placement, CPU",
    "journal-ollama-cpu-fallback-cut.log, layers_total, 25",
    "sglang-1.0-written.log, backend, CUDA",
    "sglang-1.0-written.log, ready, true",
    "sglang-1.0-written.log, engine.attention_backend, fa3",
    "sglang-1.0-written.log, context_per_slot, 32768",
    "vllm-0.36-written.log, engine.attention_backend, TRITON_ATTN",
    "vllm-0.36-no-graphs-written.log, engine.cuda_graphs, none"
  })
  void readsNewerSpellingsAndExcerpts(String name, String key, String value) {
    assertThat(FactKeys.valueIn(LogReader.read(Shared.file("faults/" + name)), key))
        .isEqualTo(value);
  }

  @Test
  void theNewerSpellingsGiveTheSameFacts() throws IOException {
    ServerFacts sglang =
        read(
            "[2026-03-02 10:00:00] server_args={'device': 'cuda', 'attention_backend': 'triton', 'disable_radix_cache': True}\n");

    assertThat(sglang.engine())
        .extracting("attentionBackend", "prefixCaching")
        .containsExactly("triton", false);
    assertThat(
            edited(
                    VLLM,
                    "Graph capturing finished",
                    "Skipping encoder and decoder CUDA graph capture")
                .engine()
                .cudaGraphs())
        .isEqualTo("none");
    assertThat(
            edited(VLLM, "Using FLASH_ATTN", "  attention |  4 | FLASHINFER | ")
                .engine()
                .attentionBackend())
        .isEqualTo("FLASHINFER");
  }

  @Test
  void anUnknownSpellingOfReadyIsUnknown() throws IOException {
    assertThat(edited(SGLANG, "The server is fired up", "All systems go").ready())
        .isNotEqualTo(false);
    assertThat(read(text(VLLM).lines().limit(3).collect(joining("\n"))).ready()).isNull();
  }
}
