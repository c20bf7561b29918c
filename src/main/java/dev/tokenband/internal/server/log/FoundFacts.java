package dev.tokenband.internal.server.log;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.EngineFacts;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The facts of one server start, while its log is being read. Null is unknown. */
final class FoundFacts {
  private final @Nullable String engine;
  private final Map<String, QuotedLines> proof = new LinkedHashMap<>();
  private final Set<String> kernelFallbacks = new TreeSet<>();
  final QuotedLines warnings = new QuotedLines();

  @Nullable Integer build;
  @Nullable String gpuFallback;
  @Nullable String version;
  @Nullable String backend;
  @Nullable List<Integer> cudaArchs;
  @Nullable List<String> cpuFeatures;
  @Nullable Integer layersOffloaded;
  @Nullable Integer layersTotal;
  @Nullable Placement placement;
  @Nullable Double gpuMib;
  String draftState = "unknown";
  @Nullable String draftType;
  @Nullable Boolean flashAttention;
  @Nullable String keyCacheType;
  @Nullable String valueCacheType;
  @Nullable Integer threads;
  @Nullable Integer contextPerSlot;
  @Nullable String attentionBackend;
  @Nullable String cudaGraphs;
  @Nullable Boolean prefixCaching;
  @Nullable String quantization;
  @Nullable Long kvCacheTokens;
  @Nullable Double cpuOffloadGib;

  /** Whether the log is whole enough for the absence of a fallback line to mean something. */
  boolean kernelsChosen;

  /** {@code engine} is null for llama-server. */
  FoundFacts(@Nullable String engine) {
    this.engine = engine;
  }

  void prove(String topic, String text) {
    proof.computeIfAbsent(topic, any -> new QuotedLines()).add(text);
  }

  /** Adds lines that their reader has already limited in number. */
  void prove(String topic, QuotedLines lines) {
    proof.computeIfAbsent(topic, any -> new QuotedLines()).addAll(lines);
  }

  /** Notes the line if it starts with one of the patterns, which are keyed by their kind. */
  void noticeFallback(String message, Map<String, Pattern> kinds) {
    kinds.forEach(
        (kind, pattern) -> {
          if (pattern.matcher(message).lookingAt()) {
            kernelFallbacks.add(kind);
            warnings.add(message);
          }
        });
  }

  static <T> @Nullable T either(@Nullable T preferred, @Nullable T other) {
    return preferred == null ? other : preferred;
  }

  void cacheType(@Nullable String type) {
    keyCacheType = type;
    valueCacheType = type;
  }

  ServerFacts result(boolean ready, @Nullable String failure) {
    Map<String, List<String>> quoted = new LinkedHashMap<>();
    proof.forEach((topic, lines) -> quoted.put(topic, lines.lines()));
    quoted.values().removeIf(List::isEmpty);
    return new ServerFacts(
        build,
        backend,
        cudaArchs,
        cpuFeatures,
        layersOffloaded,
        layersTotal,
        placement,
        placement == Placement.CPU ? Double.valueOf(0) : gpuMib,
        gpuFallback,
        draftState,
        draftType,
        flashAttention,
        keyCacheType,
        valueCacheType,
        threads,
        contextPerSlot,
        // The line may be cut off, hidden by the log level, or spelt in a way that we do not know.
        (ready || failure != null) ? Boolean.valueOf(ready) : null,
        failure,
        warnings.lines(),
        Collections.unmodifiableMap(quoted),
        engine == null
            ? null
            : new EngineFacts(
                engine,
                version,
                attentionBackend,
                cudaGraphs,
                prefixCaching,
                quantization,
                kvCacheTokens,
                cpuOffloadGib,
                kernelsChosen || !kernelFallbacks.isEmpty() ? List.copyOf(kernelFallbacks) : null));
  }
}
