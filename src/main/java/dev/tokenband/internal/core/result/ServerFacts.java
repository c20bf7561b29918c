package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.Placement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server's log, and its API, prove about it. Null and empty mean unknown, never "no".
 *
 * @param backend such as CUDA, ROCm, Metal, Vulkan or CPU
 * @param gpuFallback the line that shows a GPU build running on the CPU
 * @param draftState loaded, refused, none or unknown
 * @param proof the log lines behind the facts, keyed by topic: build, arch, draft, placement,
 *     engine
 * @param engine null for llama-server
 */
public record ServerFacts(
    @Nullable Integer build,
    @Nullable String backend,
    @Nullable List<Integer> cudaArchs,
    @Nullable List<String> cpuFeatures,
    @Nullable Integer layersOffloaded,
    @Nullable Integer layersTotal,
    @Nullable Placement placement,
    @Nullable Double gpuMib,
    @Nullable String gpuFallback,
    String draftState,
    @Nullable String draftType,
    @Nullable Boolean flashAttention,
    @Nullable String keyCacheType,
    @Nullable String valueCacheType,
    @Nullable Integer threads,
    @Nullable Integer contextPerSlot,
    @Nullable Boolean ready,
    @Nullable String failure,
    List<String> warnings,
    Map<String, List<String>> proof,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable EngineFacts engine) {

  /** For a server whose log is out of reach. */
  public static final ServerFacts UNKNOWN =
      new ServerFacts(
          null, null, null, null, null, null, null, null, null, "unknown", null, null, null, null,
          null, null, null, null, List.of(), Map.of(), null);

  public boolean shownReady() {
    return Boolean.TRUE.equals(ready);
  }
}
