package dev.tokenband.internal.server.log;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the facts that one start of vLLM shows. */
final class VllmStart implements EngineStart {
  private static final Pattern ARGUMENTS = Pattern.compile("non-default args: |args: Namespace\\(");
  private static final Pattern CONFIG =
      Pattern.compile(
          "Initializing an? (?:V\\d )?LLM engine \\(v?([\\w.+-]{1,80})\\) with config:");
  private static final Pattern ATTENTION =
      Pattern.compile(
          "Using (?:AttentionBackendEnum\\.)?([A-Z][A-Z0-9_]{1,60}) (?:attention )?backend"
              + "(?: out of potential| \\(selected via|\\.?$)");
  private static final Pattern ATTENTION_ROW =
      Pattern.compile(" *+attention *+\\| *+\\d++ \\| ([A-Z][A-Z0-9_]{1,60}) *+\\|");
  private static final Pattern GRAPHS_REDUCED =
      Pattern.compile("CUDAGraphMode\\.\\w++ is not supported.*setting cudagraph_mode=(\\w{1,40})");
  private static final Pattern GRAPHS_OVERRIDDEN =
      Pattern.compile(
          "(?i).{0,400}overriding cudagraph_mode (?:from \\S+ )?to (?:\\w+\\.)?(\\w{1,40})");
  private static final Pattern GRAPHS_OFF =
      Pattern.compile(
          "Skipping (?:encoder and decoder )?CUDA graph capture|Enforce eager set|Cudagraph is disabled");
  private static final Pattern CAPTURED = Pattern.compile("Graph capturing finished");
  private static final Pattern LOADED =
      Pattern.compile("(?:Model loading|Loading model weights) took (\\d{1,6}\\.\\d{1,6}) ?Gi?B");
  private static final Pattern OFFLOADED =
      Pattern.compile("Total CPU offloaded parameters: (\\d{1,6}(?:\\.\\d{1,6})?)");
  private static final Pattern CACHE =
      Pattern.compile("[GC]PU KV cache size: (\\d[\\d,]{0,15}) tokens");
  private static final Pattern ON_ROCM = Pattern.compile("\\[ROCm] |\\[aiter] ");
  private static final Map<String, Pattern> FALLBACKS =
      Map.of(
          "no-native-fp8",
          Pattern.compile("Your GPU does not have native support for FP8"),
          "no-native-fp4",
          Pattern.compile("Your GPU does not have native support for FP4"),
          "marlin-fp8-moe",
          Pattern.compile("Using '?MARLIN'? Fp8 MoE backend"),
          "unoptimized-awq",
          Pattern.compile(
              ".{0,300}(?:Falling back to unoptimized AWQ kernels|explicitly, so forcing awq\\.)"),
          "no-onednn",
          Pattern.compile("Failed to create oneDNN linear"),
          "default-moe-config",
          Pattern.compile("Using default MoE config"));

  private final FoundFacts found = new FoundFacts("vllm");
  private final PythonLifecycle life = new PythonLifecycle();
  private @Nullable PythonSettings arguments;
  private @Nullable PythonSettings config;
  private @Nullable String graphs;
  private boolean captured;
  private @Nullable Double loadedGib;
  private boolean loadingDrafter;
  private boolean cudaSigns;
  private boolean rocmSigns;

  static boolean opens(LogLine line) {
    if (!line.text().contains("args: ") && !line.text().contains(" with config:")) {
      return false;
    }
    PythonLine python = PythonLine.of(line);
    return python.match(ARGUMENTS) != null || python.match(CONFIG) != null;
  }

  /** Each rank and each API process repeats these lines within one start. */
  @Override
  public boolean endsBefore(LogLine opener) {
    return life.ready()
        || life.failure() != null
        || (config != null && PythonLine.of(opener).match(ARGUMENTS) != null);
  }

  @Override
  public void accept(LogLine logged) {
    PythonLine line = PythonLine.of(logged);
    life.accept(line);
    if (life.ready() || line.level().equals("DEBUG")) {
      return;
    }
    cudaSigns |= line.file().equals("cuda.py");
    rocmSigns |= line.file().equals("rocm.py") || line.match(ON_ROCM) != null;
    loadingDrafter |= line.message().startsWith("Loading drafter model");
    found.noticeFallback(line.message(), FALLBACKS);
    acceptGraphs(line);
    MatchResult match;
    if (line.match(ARGUMENTS) != null) {
      arguments = new PythonSettings(line.message());
    } else if ((match = line.match(CONFIG)) != null && config == null) {
      found.version = match.group(1);
      configure(new PythonSettings(line.message()));
    } else if ((match = FoundFacts.either(line.match(ATTENTION), line.match(ATTENTION_ROW)))
        != null) {
      if (found.attentionBackend == null && !loadingDrafter) {
        found.attentionBackend = match.group(1);
        found.prove("engine", line.message());
      }
    } else if ((match = line.match(LOADED)) != null) {
      loadedGib = Double.valueOf(match.group(1));
      found.prove("placement", line.message());
    } else if ((match = line.match(OFFLOADED)) != null) {
      found.cpuOffloadGib = Double.valueOf(match.group(1));
      found.prove("placement", line.message());
    } else if ((match = line.match(CACHE)) != null) {
      found.kvCacheTokens = Long.valueOf(match.group(1).replace(",", ""));
      found.prove("engine", line.message());
    }
  }

  private void configure(PythonSettings settings) {
    config = settings;
    found.contextPerSlot = settings.count("max_seq_len");
    found.prefixCaching = settings.flag("enable_prefix_caching");
    found.quantization = settings.word("quantization");
    found.cacheType(settings.word("kv_cache_dtype"));
    if (settings.is("speculative_config", "None")) {
      found.draftState = "none";
    } else if (settings.is("speculative_config", "SpeculativeConfig")) {
      found.draftState = "loaded";
      found.draftType = settings.text("method");
    }
    String mode = settings.word("cudagraph_mode");
    graphs = mode != null && mode.startsWith("cudagraphmode.") ? mode.split("\\.", 2)[1] : null;
    found.prove("draft", settings.quote("speculative_config", "method", "num_spec_tokens"));
    found.prove("placement", settings.quote("device_config"));
    found.prove(
        "engine",
        settings.quote(
            "enforce_eager",
            "cudagraph_mode",
            "enable_prefix_caching",
            "quantization",
            "kv_cache_dtype",
            "max_seq_len"));
  }

  /** A line that reduces the graphs follows the configuration, and overrides it. */
  private void acceptGraphs(PythonLine line) {
    MatchResult reduced = line.match(GRAPHS_REDUCED);
    reduced = reduced == null ? line.match(GRAPHS_OVERRIDDEN) : reduced;
    if (reduced != null) {
      graphs = reduced.group(1).toLowerCase(Locale.ROOT);
      found.warnings.add(line.message());
      found.prove("engine", line.message());
    } else if (line.match(GRAPHS_OFF) != null) {
      graphs = "none";
      found.prove("engine", line.message());
    } else if (line.match(CAPTURED) != null) {
      captured = true;
    } else if (config != null
        && line.level().equals("WARNING")
        && line.message().contains("cudagraph_mode")) {
      // The mode may have changed, in words that we do not know.
      graphs = null;
      found.warnings.add(line.message());
    }
  }

  @Override
  public ServerFacts facts() {
    if (config != null) {
      boolean eager = config.is("enforce_eager", "True") || "none".equals(graphs);
      found.cudaGraphs = eager ? "none" : captured ? graphs : null;
      found.kernelsChosen = life.ready();
      found.backend = backend(config);
      place(config);
    }
    if (found.draftState.equals("loaded") && !life.ready()) {
      found.draftState = "unknown";
    }
    return found.result(life.ready(), life.failure());
  }

  /** PyTorch calls AMD's cards cuda too. */
  private @Nullable String backend(PythonSettings settings) {
    if (settings.is("device_config", "cuda")) {
      return rocmSigns ? "ROCm" : cudaSigns ? "CUDA" : null;
    }
    return settings.is("device_config", "cpu") ? "CPU" : null;
  }

  private void place(PythonSettings settings) {
    if (settings.is("device_config", "cpu")) {
      found.placement = Placement.CPU;
    } else if (found.cpuOffloadGib != null && found.cpuOffloadGib > 0) {
      found.placement = Placement.HYBRID;
    } else if (settings.is("device_config", "cuda")
        && loadedGib != null
        && arguments != null
        // Some releases offload without a word, and some ignore the flag without one.
        && !arguments.anyAbove(0, "cpu_offload_gb", "offload_group_size")) {
      found.placement = Placement.GPU;
      found.cpuOffloadGib = 0.0;
    }
    // The size is one rank's, and includes a draft model.
    boolean oneCard =
        !settings.anyAbove(
            1, "tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size");
    if (loadedGib != null && oneCard && found.draftState.equals("none")) {
      found.gpuMib = Math.rint(loadedGib * 1024);
    }
  }
}
