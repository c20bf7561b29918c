package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.ForwardingClient;
import dev.tokenband.testing.StandIn;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The stand-in sleeps between tokens, so its answers overlap on a busy machine too. */
@Timeout(60)
class BurstTest {
  private final StandIn server = new StandIn(StandIn.Kind.VLLM);
  private final List<Response> responses = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    server.close();
  }

  private Sample burst(Runnable before) {
    server.tokensPerSecond = 1e6;
    InferenceClient real =
        ServerHandles.attach(
                server.url(),
                new WorkloadPlan(List.of(64), 20, 2, 0, 300, null, "{}", false, false))
            .client();
    InferenceClient watched =
        new ForwardingClient(real) {
          @Override
          public Response generate(Request request, StreamObserver observer) {
            Response response = real.generate(request, observer);
            responses.add(response);
            return response;
          }
        };
    Experiment experiment =
        new Experiment(
            Experiment.Purpose.DECODE,
            new FreshPrompts(64, 20),
            new Burst(4),
            List.of(Metric.TTFT_MS),
            1);
    Sampler sampler =
        new Sampler(watched, experiment, 0, new AtomicInteger()::incrementAndGet, Progress.SILENT);
    server.tokensPerSecond = 40;
    before.run();
    return sampler.run(SampleClock.REAL).finish();
  }

  @Test
  void theOthersAreSentBetweenTheFirstAndTheLastTokenOfOne() {
    assertThat(burst(() -> {}).requests()).isEqualTo(4);

    responses.sort(Comparator.comparingLong(Response::sentNanos));
    Response leader = responses.get(0);
    assertThat(responses.subList(1, 4))
        .allSatisfy(
            other ->
                assertThat(other.sentNanos()).isBetween(leader.firstNanos(), leader.lastNanos()));
  }

  @Test
  void aQueueCountsInTheWait() {
    Sample sample = burst(() -> server.slots = new Semaphore(1, true));

    // They wait for none, one, two and three answers of half a second.
    assertThat(sample.figures().get(Metric.TTFT_MS).mean()).isGreaterThan(500);
  }

  @Test
  void aFirstRequestThatFailsLeavesNobodyWaiting() {
    assertThat(burst(() -> server.fault = call -> call.reply(429, "{}")).failure())
        .hasMessageContaining("429");
  }
}
