package dev.tokenband.released;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Placement;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Workload;
import org.junit.jupiter.api.Test;

/** The tests with which 0.1.0 wrote the kept receipts and the files beside them. */
@LlamaServer(model = "synthetic:tiny", args = "-t 1")
@Context(32)
@Workload(tokens = 16, repeats = 2)
class FormatsSuite {
  @Test
  @ExpectBand(min = 1)
  @ExpectBand(metric = Metric.PREFILL, min = 1e9)
  @ExpectDraftHead(DraftHead.REFUSED)
  @ExpectPlacement(Placement.CPU)
  void plain() {}

  @Test
  @Concurrency(
      value = {1, 2},
      windowSeconds = 1)
  @Workload(tokens = 1024)
  @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 1)
  void windows() {}

  @Test
  @LlamaServer(model = "synthetic:dense,width=64,layers=1", args = "-t 1")
  // Longer than in the kept receipt: on a fast machine, 16 tokens can arrive all at once.
  @Workload(tokens = 256)
  @ExpectNoSlowerThan(model = "synthetic:dense,width=64,layers=6", detect = 0.2)
  void comparison() {}

  @Test
  @LlamaServer(model = "synthetic:dense,layers=4", args = "-t 1")
  @Sweep(@Stage({"--no-such-flag", "-m ${gguf}"}))
  void sweep() {}

  @Test
  @OpenAiServer(command = "${binary} -m ${gguf} --alias tiny --port {port} -t 1")
  @ExpectBand(min = 1)
  void openAi() {}
}
