package dev.tokenband.benchmarks;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import org.junit.jupiter.api.Test;

/**
 * The local-ai-registry protocol: 1 to 3 streams at a 78-token context for 30 s each, and a prefill
 * run of 8192 tokens. It writes registry-sweep.json beside the receipt.
 *
 * <p>Give your model with {@code -Dtokenband.model}, and your band with {@code -Dband=100..130}.
 * For vLLM, run {@link AttachedRegistrySuite}.
 */
@LlamaServer(label = "${recipe:my-recipe}")
class RegistryProtocolSuite {

  /** The registry sets no output limit; at its rates, 2048 tokens outlast the window. */
  @Test
  @Context(78)
  @Concurrency(
      value = {1, 2, 3},
      windowSeconds = 30)
  @Workload(tokens = 2048, prefillTokens = 8192, repeats = 1, warmups = 0)
  @ExpectBand(metric = Metric.AGGREGATE_DECODE, concurrency = 3, range = "${band:1..100000}")
  void speedSweep() {}
}
