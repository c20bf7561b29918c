package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
class SavedSlotsTest {
  private static final int CONTEXT = 256;
  private static final int SLOTS = 4;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  /** Other slots' tokens in the shared KV cache slow decoding as the context's own do. */
  @Test
  void aRestoreLeavesTheKvCacheAsAnEvaluationDoes() {
    List<Integer> evaluated = tokensInEachSlotAfterFilling();
    List<Integer> restored = tokensInEachSlotAfterFilling();

    assertThat(restored).isEqualTo(evaluated).containsExactly(CONTEXT - 8, 0, 0, 0);
  }

  private List<Integer> tokensInEachSlotAfterFilling() {
    try (ServerHandle handle = start()) {
      Prompt context = handle.publicClient().prompt(CONTEXT, 1);
      Prompt earlierWork = handle.client().prompt(CONTEXT, 2);
      ((LlamaClient) handle.client()).fillSlot(1, earlierWork, StreamObserver.NONE);
      handle.savedContexts().fill(context, StreamObserver.NONE);

      Http http = new Http(handle.server().endpoint());
      return IntStream.range(0, SLOTS)
          .mapToObj(slot -> http.post("/slots/" + slot + "?action=erase", Json.object(), PATIENCE))
          .map(reply -> reply.json().get("n_erased").asInt())
          .toList();
    }
  }

  private ServerHandle start() {
    String model = RealServer.model("synthetic:dense,width=64").toString();
    List<String> flags = List.of("-np", String.valueOf(SLOTS), "--kv-unified", "--cache-ram", "64");
    LlamaPlan plan =
        new LlamaPlan(
            "", Binaries.DEFAULT_RELEASE, ImagePlan.NONE, model, "", flags, Map.of(), PATIENCE);
    WorkloadPlan workload =
        new WorkloadPlan(List.of(CONTEXT), 8, 3, 1, 0, null, "{}", false, false);
    ServerNeeds needs = new ServerNeeds(4 * CONTEXT, 8, 1, folder.resolve("contexts"));
    return new LlamaLauncher(
            plan,
            workload,
            needs,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT)
        .start(FencePlan.NONE, folder.resolve("server.log"), process -> {});
  }
}
