package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsServer
class LlamaLauncherTest {
  private static final int CONTEXT = 64;
  private static final int TOKENS = 40;
  private static final int HELD_TOKENS = 30;

  @TempDir Path folder;

  /** The server sends no text while its answer may still turn into a stop string. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWaitForTheFirstTokenLastsUntilHeldTextArrives(boolean openAiRoute) {
    Function<ServerHandle, InferenceClient> route =
        openAiRoute ? ServerHandle::publicClient : ServerHandle::client;
    try (ServerHandle handle = start("-t 1", workload("{}"))) {
      String opening = answer(route.apply(handle), HELD_TOKENS).text();
      String stop = Json.line(Map.of("stop", List.of(opening + "#")));
      ServerHandle holding = launcher("-t 1", workload(stop)).rejoin(handle.server(), 0);

      Response held = answer(route.apply(holding), TOKENS);

      assertThat(held.text()).startsWith(opening);
      assertThat(held.firstTokens()).isGreaterThan(HELD_TOKENS);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void textThatIsHeldInMidAnswerMakesOneGap(boolean openAiRoute) {
    Function<ServerHandle, InferenceClient> route =
        openAiRoute ? ServerHandle::publicClient : ServerHandle::client;
    try (ServerHandle handle = start("-t 1", workload("{}"))) {
      InferenceClient free = route.apply(handle);
      String middle = answer(free, HELD_TOKENS).text().substring(answer(free, 5).text().length());
      String stop = Json.line(Map.of("stop", List.of(middle + "#")));
      ServerHandle holding = launcher("-t 1", workload(stop)).rejoin(handle.server(), 0);

      assertThat(gapsOfAnAnswer(route.apply(holding))).isBetween(1L, TOKENS - HELD_TOKENS + 5L);
    }
  }

  private static long gapsOfAnAnswer(InferenceClient client) {
    Experiment experiment =
        new Experiment(
            Experiment.Purpose.DECODE,
            new FreshPrompts(CONTEXT, TOKENS),
            new OneAtATime(),
            List.of(Metric.ITL_MS),
            1);
    return new Sampler(client, experiment, 0, () -> 1, Progress.SILENT)
        .acceptingLateDelivery()
        .run(SampleClock.REAL)
        .finish()
        .figures()
        .get(Metric.ITL_MS)
        .count();
  }

  @Test
  void aLaterTestOnTheSameServerGetsOtherInputsToEmbed() {
    WorkloadPlan embeds = workload("{}").withEmbeddings(new EmbeddingPlan(1, false));
    try (ServerHandle first = start("--pooling mean", embeds)) {
      ServerHandle later = launcher("--pooling mean", embeds).rejoin(first.server(), 7);

      assertThat(later.client().prompt(CONTEXT, 0).text().substring(0, 6))
          .isNotEqualTo(first.client().prompt(CONTEXT, 0).text().substring(0, 6));
    }
  }

  @Test
  void aPortThatOnlyTheServerWouldKnowIsRefused() {
    assertThatThrownBy(() -> start("--host 127.0.0.1 --port 0", workload("{}")))
        .hasMessageStartingWith("--port 0 ");
  }

  private static Response answer(InferenceClient client, int tokens) {
    Request request = new Request(client.prompt(CONTEXT, 1), tokens, false);
    return client.generate(request, StreamObserver.NONE);
  }

  private static WorkloadPlan workload(String request) {
    return new WorkloadPlan(List.of(CONTEXT), TOKENS, 1, 0, 0, null, request, false, false);
  }

  private ServerHandle start(String flags, WorkloadPlan workload) {
    return launcher(flags, workload)
        .start(FencePlan.NONE, folder.resolve("server.log"), process -> {});
  }

  private static LlamaLauncher launcher(String flags, WorkloadPlan workload) {
    LlamaPlan plan =
        new LlamaPlan(
            "",
            Binaries.DEFAULT_RELEASE,
            ImagePlan.NONE,
            RealServer.model("synthetic:dense").toString(),
            "",
            Words.split(flags),
            Map.of(),
            Duration.ofMinutes(1));
    ServerNeeds needs = new ServerNeeds(4 * CONTEXT, TOKENS, 1, null);
    return new LlamaLauncher(
        plan,
        workload,
        needs,
        Settings.from(Map.of()),
        new Images(Settings.from(Map.of()), Progress.SILENT),
        Progress.SILENT);
  }
}
