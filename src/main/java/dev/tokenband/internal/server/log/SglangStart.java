package dev.tokenband.internal.server.log;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the facts that one start of SGLang shows. */
final class SglangStart implements EngineStart {
  private static final Pattern ARGUMENTS = Pattern.compile("server_args=(?:ServerArgs\\(|\\{')");
  private static final Pattern ATTENTION =
      Pattern.compile(
          "Attention backend not (?:explicitly )?(?:specified|set)\\. Use (\\w{1,60}) backend");
  private static final Pattern CAPTURED =
      Pattern.compile("Capture (?:cuda|(?:target )?(?:decode|verify) CUDA) graph end");
  private static final Pattern GRAPHS_REDUCED =
      Pattern.compile("Disable (?:prefill |piecewise )?CUDA graph because");
  private static final Pattern LOADED =
      Pattern.compile("Load weight end\\..*? mem usage=(\\d{1,6}\\.\\d{1,6}) GB");
  private static final Pattern LIMITS = Pattern.compile("max_total_num_tokens=(\\d{1,12}),");
  private static final Pattern NVIDIA_ONLY =
      Pattern.compile("flashinfer|fa[34]|flashmla|(?:trtllm|cutlass)_\\w+");
  private static final Map<String, Pattern> FALLBACKS =
      Map.of(
          "default-moe-config", Pattern.compile("Using default MoE (?:kernel )?config"),
          "no-native-fp8", Pattern.compile("Your GPU does not have native support for FP8"),
          "no-cutlass", Pattern.compile("CUTLASS backend is disabled"));

  private final FoundFacts found = new FoundFacts("sglang");
  private final PythonLifecycle life = new PythonLifecycle();
  private PythonSettings arguments = new PythonSettings("");
  private @Nullable Double loadedGib;

  static boolean opens(LogLine line) {
    return line.text().contains("server_args=") && PythonLine.of(line).match(ARGUMENTS) != null;
  }

  @Override
  public boolean endsBefore(LogLine opener) {
    return true;
  }

  @Override
  public void accept(LogLine logged) {
    PythonLine line = PythonLine.of(logged);
    life.accept(line);
    if (life.ready()) {
      return;
    }
    found.noticeFallback(line.message(), FALLBACKS);
    MatchResult match;
    if (line.match(ARGUMENTS) != null) {
      configure(new PythonSettings(line.message()));
    } else if ((match = line.match(ATTENTION)) != null && found.attentionBackend == null) {
      found.attentionBackend = match.group(1);
      found.prove("engine", line.message());
    } else if (line.match(CAPTURED) != null) {
      found.cudaGraphs = "on";
      found.prove("engine", line.message());
    } else if (line.match(GRAPHS_REDUCED) != null) {
      found.warnings.add(line.message());
    } else if ((match = line.match(LOADED)) != null && loadedGib == null) {
      // A draft model loads after the main one.
      loadedGib = Double.valueOf(match.group(1));
      found.prove("placement", line.message());
    } else if ((match = line.match(LIMITS)) != null) {
      found.kvCacheTokens = Long.valueOf(match.group(1));
      found.contextPerSlot = new PythonSettings(line.message()).count("context_len");
      found.prove("engine", line.message());
    } else if (line.message().startsWith("Tree cache initialized:")) {
      if (line.message().contains("ChunkCache")) {
        found.prefixCaching = false;
      }
      found.prove("engine", line.message());
    }
  }

  private void configure(PythonSettings settings) {
    arguments = settings;
    found.attentionBackend =
        settings.is("attention_backend", "None") ? null : settings.text("attention_backend");
    found.contextPerSlot = settings.count("context_length");
    found.cacheType(settings.word("kv_cache_dtype"));
    found.cpuOffloadGib = settings.number("cpu_offload_gb");
    // None leaves it to the model's own configuration, which the log does not always name.
    found.quantization = settings.is("quantization", "None") ? null : settings.word("quantization");
    Boolean cacheOff = settings.flag("disable_radix_cache");
    found.prefixCaching = cacheOff == null ? null : !cacheOff;
    if (settings.is("disable_cuda_graph", "True")
        || settings.is("disable_decode_cuda_graph", "True")) {
      found.cudaGraphs = "none";
    }
    found.prove("draft", settings.quote("speculative_algorithm"));
    found.prove("placement", settings.quote("device", "cpu_offload_gb"));
    found.prove(
        "engine",
        settings.quote(
            "attention_backend",
            "disable_cuda_graph",
            "disable_decode_cuda_graph",
            "disable_radix_cache",
            "quantization",
            "kv_cache_dtype"));
  }

  @Override
  public ServerFacts facts() {
    String algorithm = arguments.text("speculative_algorithm");
    if ("None".equals(algorithm)) {
      found.draftState = "none";
    } else if (algorithm != null) {
      found.draftState = life.ready() ? "loaded" : "unknown";
      found.draftType = algorithm;
    }
    found.kernelsChosen = life.ready();
    if (arguments.is("device", "cpu")) {
      found.backend = "CPU";
      found.placement = Placement.CPU;
    } else if (arguments.is("device", "cuda")) {
      placeOnGpu();
    }
    return found.result(life.ready(), life.failure());
  }

  private void placeOnGpu() {
    // PyTorch calls AMD's cards cuda too, so only the attention back end tells them apart.
    String attention = String.valueOf(found.attentionBackend);
    found.backend =
        NVIDIA_ONLY.matcher(attention).matches()
            ? "CUDA"
            : attention.equals("aiter") ? "ROCm" : null;
    if (loadedGib == null || found.cpuOffloadGib == null) {
      return;
    }
    boolean expertsOnCpu =
        arguments.text("kt_weight_path") != null && !arguments.is("kt_weight_path", "None");
    boolean hybrid = expertsOnCpu || arguments.anyAbove(0, "cpu_offload_gb", "offload_group_size");
    found.placement = hybrid ? Placement.HYBRID : Placement.GPU;
    if (!arguments.anyAbove(1, "tp_size", "pp_size", "dp_size")) {
      found.gpuMib = Math.rint(loadedGib * 1024);
    }
  }
}
