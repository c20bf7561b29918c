package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.testing.ForwardingClient;
import dev.tokenband.testing.MeasuredWindow;
import dev.tokenband.testing.Slow;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.StandIn.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The stand-in sleeps between tokens, so its pace holds on a busy machine too. */
@Timeout(60)
@Slow
class SustainedStreamsTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  @TempDir Path folder;
  private StandIn server;
  private ServerHandle handle;
  private WorkloadPlan workload;

  private void serve(Kind kind, int tokens) {
    server = new StandIn(kind);
    server.tokensPerSecond = 1e6;
    workload = new WorkloadPlan(List.of(64), tokens, 2, 0, 300, null, "{}", false, false);
    handle = ServerHandles.attach(server.url(), workload);
    handle.client().prompt(64, 0);
    handle.client().prompt(300, 0);
    server.tokensPerSecond = 100;
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private MeasuredWindow measure(int streams, Duration window) {
    return MeasuredWindow.of(handle, workload, streams, window, folder);
  }

  private static void assertWithheld(MeasuredWindow result, String... cause) {
    assertThat(result.load().withheld()).contains(cause);
    assertThat(result.load().decodeTokS()).isNull();
    assertThat(result.load().prefillTokS()).isNull();
    assertThat(result.load().ttftMs()).isEmpty();
    assertThat(result.series)
        .filteredOn(series -> series.cell().context() == 64)
        .hasSize(7)
        .allMatch(series -> series.median().isEmpty());
  }

  @Test
  void measuresEveryMetricOfThreeStreams() {
    serve(Kind.VLLM, 200);

    MeasuredWindow result = measure(3, SECOND);

    Load load = result.load();
    assertThat(load.withheld()).isNull();
    assertThat(load.decodeTokS()).isCloseTo(300, withinPercentage(20));
    assertThat(load.decodeTokS()).isEqualTo(load.outputTokens() / load.measurementSeconds());
    assertThat(load.decodeTokSPerStream()).isEqualTo(load.decodeTokS() / 3);
    assertThat(load.effectiveConcurrency()).isEqualTo(3);
    assertThat(load.capacityLimited()).isFalse();
    assertThat(load.aggregateSource()).isEqualTo("openai_continuous_usage");
    assertThat(load.itlMs()).containsKeys("50", "75").doesNotContainKey("99");
    assertThat(load.prefillTokS()).as("900 tokens, 10 ms or more").isBetween(100.0, 90_000.0);
    assertThat(result.series)
        .allMatch(series -> series.median().isPresent())
        .extracting(series -> series.cell().describe())
        .containsExactlyInAnyOrder(
            "decode at 64 with 3 streams",
            "aggregate decode at 64 with 3 streams",
            "prefill at 300 with 3 streams",
            "TTFT at 64 with 3 streams",
            "TPOT at 64 with 3 streams",
            "ITL at 64 with 3 streams",
            "latency at 64 with 3 streams",
            "request rate at 64 with 3 streams");
    assertThat(server.cacheHits()).isZero();
    assertThat(result.series(Metric.TTFT_MS).caveat()).contains("the opening ones");
  }

  @Test
  void restartsAStreamWithFreshPromptsAndMarksBareUsage() {
    serve(Kind.OLLAMA, 24);
    server.tokensPerChunk = 4;
    int hits = server.cacheHits();

    MeasuredWindow result = measure(1, SECOND);

    assertThat(result.load().requests()).isGreaterThan(1);
    assertThat(result.load().decodeTokS()).isBetween(50.0, 120.0);
    assertThat(result.series.subList(1, 3))
        .allMatch(series -> series.caveat().contains("usage alone"));
    assertThat(server.cacheHits()).isEqualTo(hits);
  }

  @Test
  void aServerThatQueuesIsCapacityLimited() {
    serve(Kind.OLLAMA, 60);
    server.slots = new Semaphore(1, true);

    MeasuredWindow result = measure(2, Duration.ofMillis(300));

    assertWithheld(result, "UNDERFILLED", "1.00 of 2 streams", "capacity limited");
    assertThat(result.load().underfilled()).isTrue();
    assertThat(result.load().capacityLimited()).isTrue();
  }

  @Test
  void aQueueThatTheServerDoesNotSeeCounts() {
    serve(Kind.VLLM, 60);
    server.slots = new Semaphore(1, true);

    assertWithheld(measure(2, SECOND), "UNDERFILLED", "decoded at most 1 at once");
  }

  @Test
  void aQueueThatOnlyTheServerSeesCounts() {
    serve(Kind.SGLANG, 120);
    server.reportedQueue = 1;

    assertWithheld(measure(2, SECOND), "its queue held 1.00 requests");
  }

  @Test
  void aFailedRequestEndsTheWindowAtOnce() {
    serve(Kind.VLLM, 20);
    InferenceClient honest = handle.client();
    handle =
        new ServerHandle(
            handle.server(),
            new Hooked(honest, () -> server.fault = call -> call.reply(429, "{}")));

    MeasuredWindow result = measure(2, Duration.ofHours(1));

    assertWithheld(result, "REQUEST-FAILED", "answered 429");
    assertThat(result.load().errors()).isEqualTo(1);
    assertThat(result.failure).hasMessageContaining("429");
  }

  @Test
  void anUnverifiedAnswerEndsTheWindowAtOnce() {
    serve(Kind.OLLAMA, 20);
    server.endOfTextAt = 15;

    assertWithheld(measure(2, Duration.ofHours(1)), "COUNT-UNVERIFIED", "ended its text after 15");
  }

  @Test
  void aCountThatOnlyTheTokenizerRefutesIsWithheld() {
    serve(Kind.SGLANG, 40);
    server.honesty = 0.9;

    assertWithheld(measure(1, Duration.ofMillis(100)), "COUNT-UNVERIFIED", "tokenizer finds 36");
  }

  @Test
  void aBufferingProxyIsWithheld() {
    serve(Kind.VLLM, 40);
    server.bufferedEvents = 20;

    assertWithheld(measure(1, Duration.ofMillis(300)), "CLOCK-UNVERIFIED", "a proxy buffers");
  }

  @Test
  void aStreamFasterThanTheClientCanStampIsWithheld() {
    serve(Kind.VLLM, 20_000);
    server.tokensPerSecond = 1e9;

    assertThat(measure(1, Duration.ofMillis(200)).load().withheld())
        .containsPattern("CLIENT-BOUND|CLOCK-UNVERIFIED");
  }

  @Test
  void contextsShareAPrefillRunOfItsOwn() {
    serve(Kind.VLLM, 20);
    workload = workload.withContexts(List.of(64, 90));
    List<Load> loads = measure(1, Duration.ofMillis(100)).loads;

    assertThat(loads.get(1).prefillTokS()).isNotNull().isEqualTo(loads.get(0).prefillTokS());
  }

  @Test
  void anInterruptEndsEverything() {
    serve(Kind.VLLM, 2000);
    Thread caller = Thread.currentThread();
    handle = new ServerHandle(handle.server(), new Hooked(handle.client(), caller::interrupt));

    assertThatThrownBy(() -> measure(2, Duration.ofHours(1))).hasMessageStartingWith("Interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }

  /** Runs {@code inWindow} once a window has opened. */
  private static final class Hooked extends ForwardingClient {
    private final Runnable inWindow;

    Hooked(InferenceClient client, Runnable inWindow) {
      super(client);
      this.inWindow = inWindow;
    }

    @Override
    public OptionalInt queuedRequests() {
      inWindow.run();
      return OptionalInt.empty();
    }
  }
}
