package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.Serials;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.Chats;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.ForwardingClient;
import dev.tokenband.testing.Slow;
import dev.tokenband.testing.StandIn;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Chats that arrive on a schedule, on a stand-in that plays the faults. */
@Slow
class LostFollowUpTest {
  private static Sample chats(UnaryOperator<InferenceClient> fault) {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM);
        ServerHandle handle =
            ServerHandles.attach(server.url(), ServerHandles.workload(8, false))) {
      Experiment experiment =
          new Experiment(
              Experiment.Purpose.DECODE,
              new Chats(32, 2, 8, 1, 8),
              ScheduledArrivals.seeded(5, Duration.ofSeconds(3), 1),
              List.of(Metric.FOLLOW_UP_TTFT_MS),
              1);
      InferenceClient client = fault.apply(handle.client());
      return new Sampler(client, experiment, 0, new Serials(0, 1)::next, Progress.SILENT)
          .run(SampleClock.REAL)
          .finish();
    }
  }

  @Test
  void aFollowUpThatFailsCountsAsTheTimeOut() {
    Sample sample =
        chats(
            client ->
                new ForwardingClient(client) {
                  @Override
                  public Response generate(Request request, StreamObserver observer) {
                    if (request.followUp()) {
                      throw new TokenbandException("no room");
                    }
                    return client.generate(request, observer);
                  }

                  @Override
                  public Verification checkUnderLoad(Request request, Response response) {
                    return client.checkUnderLoad(request, response);
                  }
                });

    assertThat(sample.figures()).containsKey(Metric.FOLLOW_UP_TTFT_MS);
    assertThat(sample.figures().get(Metric.FOLLOW_UP_TTFT_MS).mean()).isEqualTo(30_000);
  }
}
