package dev.tokenband.internal.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Words;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lines of builds and devices that cannot run here, as their source prints them. */
class LogRulesTest {
  private static final String READY =
      "srv main: model loaded\nsrv main: listening on http://127.0.0.1:1\n";
  private static final String ON_CUDA =
      """
      load_tensors: offloaded 49/49 layers to GPU
      load_tensors: CPU_Mapped model buffer size = 400.00 MiB
      load_tensors: CUDA0 model buffer size = 8000.00 MiB
      """;

  @TempDir Path folder;

  private ServerFacts read(String text, String... flags) {
    Path log = folder.resolve("server.log");
    Disk.replace(log, text.replace(" ~ ", "\n"));
    return LogReader.read(log, List.of(flags));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          INFO [  main] build info | tid="1" timestamp=2 build=3491 commit="abc" # 3491
          {"timestamp":1,"level":"INFO","function":"main","message":"build info","build":812,"commit":"a"} # 812
          build: 6699 (c08002a1) with cc # 6699
          build_info: b8829-6990e2f1f # 8829
          0.00.001.000 I cmn  common_param: common_params_print_info: build 10892 (e5a8d439c) with MSVC # 10892
          version: 9769 (c926ad098) # 9769
          version: 0.4.1-dev (build 12, commit 7dbda0c) # 12
          version: 0.4.1 #
          build: 99999999999999 (abc) #
          srv load_model: loading model 'build 77 (x).gguf' #
          """)
  void readsEverySpellingOfTheBuild(String line, Integer build) {
    assertThat(read(line).build()).isEqualTo(build);
  }

  @Test
  void readsGroupsThatAreEmptyOrHoldLists() {
    ServerFacts facts =
        read(
            "system_info: n_threads = 3 (n_threads_batch = 9) / 16 | BLAS : CUDA : ARCHS = 750,860 | FA_QUANTS = q4_0-q4_0,f16-f16 | RPC : CPU : AVX2 = 1 | SVE_CNT = 16 |");

    assertThat(facts.cudaArchs()).containsExactly(750, 860);
    assertThat(facts.cpuFeatures()).containsExactly("AVX2", "SVE_CNT");
    assertThat(facts.threads()).isEqualTo(3);
  }

  @Test
  void aFlatListNamesWhatIsOnAndNoBackEnd() {
    ServerFacts facts =
        read(
            "{\"level\":\"INFO\",\"function\":\"main\",\"msg\":\"system info\",\"n_threads\":6,\"system_info\":\"AVX = 1 | AVX512 = 0 | BLAS = 1 | \"}");

    assertThat(facts.cpuFeatures()).containsExactly("AVX", "BLAS");
    assertThat(facts.backend()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          loading draft model 'd.gguf' ~ no implementations specified for speculative decoding # none #
          verbosity = 3 (adjust) ~ loading draft model 'd.gguf' # unknown # draft-model
          loading draft model 'd.gguf' # loaded # draft-model
          loading draft model 'd' ~ the draft model 'd' is not compatible with the target model 't'. tokens will be translated # loaded # draft-model
          creating MTP draft context against the target model 'm' # unknown # draft-mtp
          adding speculative implementation 'draft-simple' ~ E failed to initialize speculative decoding context: vocab # refused # draft-simple
          loading draft model 'head.gguf' ~ adding speculative implementation 'draft-mtp' ~ speculative decoding context initialized # loaded # draft-mtp
          auto-detected speculative type 'draft-dflash' from the metadata ~ speculative decoding context initialized # loaded # draft-dflash
          W speculative decoding is not supported by multimodal, it will be disabled # refused #
          speculative decoding not supported by this context ~ no implementations specified for speculative decoding # refused #
          draft model is not specified - cannot use 'draft' type ~ speculative decoding context initialized # loaded #
          INFO [ init] MTP context ready (n_ctx=4096) # loaded # draft-mtp
          WARN [ init] MTP is not supported with parallel slots yet, removing the MTP stage # refused # draft-mtp
          speculative decoding will use checkpoints ~ model has unused tensor blk.4.nextn.enorm.weight -- ignoring # unknown #
          loading model 'speculative decoding context initialized-MTP.gguf' # unknown #
          E failed to initialize the context: Gemma4Assistant requires ctx_other ~ W [spec] failed to measure draft model memory # unknown #
          """)
  void tellsDraftingFromAttemptsAndDecoys(String lines, String state, String type) {
    assertThat(read(lines + "\n" + READY))
        .extracting("draftState", "draftType", "failure")
        .containsExactly(state, type, null);
  }

  @Test
  void aChatTemplateProvesNothing() {
    ServerFacts facts =
        read(
            "build: 7 (a)\nmain: chat template, chat_template: x\nspeculative decoding context initialized\n"
                + "build: 8 (b)\nCUDA error: example\n'\n"
                + READY);

    assertThat(facts)
        .extracting("build", "draftState", "ready", "failure")
        .containsExactly(7, "unknown", true, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          graph splits = 2 # # GPU
          graph splits = 2 # -ot nothing=CPU # GPU
          graph splits = 98 # # GPU
          graph splits = 4 # --n-cpu-moe 1 # HYBRID
          graph splits = 5 (with bs=512), 4 (with bs=1) # # HYBRID
          n_expert = 128 # -cmoe # HYBRID
          n_expert = 128 ~ graph splits = 2 # -ncmoe 0 # GPU
          n_expert = 128 ~ graph parts: 98 and 50 # #
          n_expert = 128 ~ graph: nodes = 1431, splits = 2, input objects = 4 # # GPU
          graph: nodes = 1431, splits = 50, input objects = 4 # -ncmoe 24 # HYBRID
          graph (pp bs=512, tg bs=1): nodes = 5433 / 5657, splits = 98 / 34, input objects = 4 / 4 # # HYBRID
          n_expert = 0 # -ncmoe 9 # GPU
          Tensor blk.0.ffn_up_exps.weight (size = 9 MiB) buffer type overridden to CUDA_Host # # HYBRID
          Tensor blk.0.ffn_up_exps.weight buffer type overriden to CUDA1 # # GPU
          - CUDA0 (A (B)): 49 layers ( 3 overflowing), 6918 MiB used # # HYBRID
          - CUDA0 (A): 49 layers (3 overflowing), 1 MiB used ~ - CUDA0 (A): 49 layers ( 0 overflowing), 1 MiB used # # GPU
          load_tensors: CUDA1 model buffer size = 1.00 MiB ~ graph splits = 3 # -ncmoe 9 # GPU
          loading draft model 'd' ~ load_tensors: offloaded 0/25 layers to GPU # # GPU
          """)
  void allLayersOffloadedIsNotYetAllWeights(String lines, String flags, Placement placement) {
    assertThat(read(ON_CUDA + lines, flags == null ? new String[0] : flags.split(" ")).placement())
        .isEqualTo(placement);
  }

  @ParameterizedTest
  @CsvSource({
    "OPENVINO0, OPENVINO, GPU",
    "HTP0-REPACK, HTP, GPU",
    "MTL0_Mapped, Metal, GPU",
    "OPENVINO0_HOST, CPU, CPU",
    "CPU_REPACK, CPU, CPU",
    "AMX, CPU, CPU"
  })
  void anUnknownDeviceIsNotTheCpu(String buffer, String backend, Placement placement) {
    assertThat(read("- CPU : x (9 MiB, 9 MiB free)\n" + ON_CUDA.replace("CUDA0", buffer)))
        .extracting("backend", "placement")
        .containsExactly(backend, placement);
  }

  @Test
  void aLogThatEndsInADryRunShowsNoPlacement() {
    assertThat(read(ON_CUDA.replaceAll("\\d+\\.00", "0.00")))
        .extracting("placement", "layersOffloaded", "gpuMib")
        .containsOnlyNulls();
  }

  @Test
  void aWrongWarningOfNoGpuYieldsToWeightsOnOne() {
    assertThat(
            read("warning: no usable GPU found, --gpu-layers option will be ignored\n" + ON_CUDA))
        .extracting("backend", "gpuFallback")
        .containsExactly("CUDA", null);
  }

  @ParameterizedTest
  @CsvSource({
    "-ngl 0, true",
    "-ngl 0 -ngl 99, false",
    "--device none, true",
    "-ngld 0, false",
    "-ngl, false"
  })
  void knowsWhenTheCpuWasAskedFor(String flags, boolean asked) {
    assertThat(OffloadFlags.askForCpu(Words.split(flags))).isEqualTo(asked);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          main: HTTP server is listening, hostname: h ~ main: loading model # false
          main: HTTP server is listening, hostname: h ~ main: loading model ~ main: model loaded # true
          main: router server is listening on http://h # false
          srv main: starting router server, no model will be loaded ~ srv main: listening on http://h # false
          main: loading model ~ main: model loaded # false
          """)
  void readyTakesAModelAndAListener(String lines, boolean ready) {
    assertThat(read(lines).shownReady()).isEqualTo(ready);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "error: unknown argument: -lv",
        "ROCm error: invalid device function",
        "/src/fattn.cuh:405: ERROR: CUDA kernel flash_attn has no device code compatible with CUDA arch 860",
        "/src/llama-context.cpp:12: GGML_ASSERT(n > 0) failed",
        "what():  std::bad_alloc",
        "./llama-server: error while loading shared libraries: libcuda.so.1: cannot open shared object file",
        "run.sh: line 3:  4242 Illegal instruction     (core dumped) llama-server"
      })
  void namesAFailureEvenAfterReady(String line) {
    assertThat(read(READY + line).failure()).isEqualTo(line.replaceAll(" +", " "));
  }

  @Test
  void anAllocationThatIsRetriedIsNoFailure() {
    String failed = "E allocating 900.00 MiB on device 0: cudaMalloc failed: out of memory\n";

    assertThat(read(failed).failure()).startsWith("out of memory");
    assertThat(
            read(failed
                    + "W compute buffer allocation failed, retrying without pipeline parallelism")
                .failure())
        .isNull();
    assertThat(read(failed + READY).failure()).isNull();
  }

  @Test
  void followsOneChildOfARouter() {
    ServerFacts facts =
        read(
            """
            [ 5001] build: 1 (a)
            [50002] build: 2 (b)
            [ 5001] slot load_model: id  0 | task -1 | new slot, n_ctx = 111
            [50002] slot load_model: id  0 | task -1 | new slot, n_ctx = 222
            [ 5001] main: exiting due to model loading error
            """);

    assertThat(facts)
        .extracting("build", "contextPerSlot", "failure")
        .containsExactly(2, 222, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          resolve_fused_ops: Flash Attention enabled # true
          resolve_fused_ops: Flash Attention not supported, set to disabled # false
          sched_reserve: Flash Attention was auto, set to enabled # true
          llama_context: flash_attn = forced #
          sched_reserve: Flash Attention is being considered #
          """)
  void readsFlashAttentionOrSaysUnknown(String line, Boolean on) {
    assertThat(read("llama_context: flash_attn = auto ~ " + line).flashAttention()).isEqualTo(on);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n_ctx_seq    ", "n_ctx_per_seq"})
  void theContextsOwnLineStandsInForASlotLine(String name) {
    String line = "llama_context: " + name + " = 8192";

    assertThat(read(line).contextPerSlot()).isEqualTo(8192);
    assertThat(read(line + " ~ slot init: new slot, n_ctx = 4096").contextPerSlot())
        .isEqualTo(4096);
  }

  @Test
  void aMetaDeviceIsItsCards() {
    String log =
        """
        llama_prepare_model_devices: creating a Meta device for tensor parallelism from 2 devices:
        llama_prepare_model_devices: - device 0: CUDA0 (A)
        llama_prepare_model_devices: - device 1: CUDA1 (A)
        llama_prepare_model_devices: using device Meta() (Meta()) (unknown id) - 26241 MiB free
        """
            + ON_CUDA.replace("CUDA0", "Meta()")
            + "graph splits = 2";

    assertThat(read(log))
        .extracting("backend", "placement", "gpuMib")
        .containsExactly("CUDA", Placement.GPU, 16000.0);
    assertThat(read(log, "-ts", "2,3").gpuMib()).isNull();
    assertThat(read(ON_CUDA.replace("CUDA0", "Meta()")).backend()).isNull();
  }

  @Test
  void aFailedNcclIsAWarning() {
    assertThat(
            read("0.01.000.000 W NCCL init failed (unhandled system error); falling back")
                .warnings())
        .hasSize(1);
  }
}
