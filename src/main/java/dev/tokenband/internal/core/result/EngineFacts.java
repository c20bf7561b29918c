package dev.tokenband.internal.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What only the logs of vLLM, SGLang and Ollama show. Null means unknown, never "no".
 *
 * @param name vllm, sglang or ollama
 * @param cudaGraphs the mode in effect, in lower case; none for eager execution
 * @param quantization none where the weights are not quantized
 * @param kernelFallbacks the known kinds of slow kernel that the log names
 */
public record EngineFacts(
    String name,
    @Nullable String version,
    @Nullable String attentionBackend,
    @Nullable String cudaGraphs,
    @Nullable Boolean prefixCaching,
    @Nullable String quantization,
    @Nullable Long kvCacheTokens,
    @Nullable Double cpuOffloadGib,
    @Nullable List<String> kernelFallbacks) {
  /** The cache takes what memory is free, so its size differs a little from start to start. */
  private static final double CACHE_STEP = 0.05;

  public boolean hasOtherCacheSizeThan(EngineFacts other) {
    return kvCacheTokens != null
        && other.kvCacheTokens != null
        && Math.abs(kvCacheTokens - other.kvCacheTokens) >= CACHE_STEP * kvCacheTokens;
  }
}
