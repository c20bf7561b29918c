package dev.tokenband.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.measure.load.ParallelRounds;
import dev.tokenband.internal.measure.metric.ChunkTimes;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.testing.ForwardingClient;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Under load, a few requests may disagree with the server's clock, and the sample still counts. */
class MistimedRequestsTest {
  private static final long MS = 1_000_000;

  /** The server says that decoding took 100 ms. */
  private static RequestRecord decodedIn(long ms) {
    ServerReport report =
        new ServerReport(null, 8, 8, null, 11, 1.0, 100.0, null, null, false, null);
    Response response = new Response(0, MS, (1 + ms) * MS, 11, 1, 11, "", List.of(), report);
    return new RequestRecord(
        new Request(Prompt.ofText("a", 8), 11, false),
        response,
        new ChunkTimes(),
        response.lastNanos(),
        true);
  }

  @Test
  void oneThatArrivedLateKeepsItsTimesAndOneThatArrivedTooFastDoesNot() {
    Experiment experiment =
        new Experiment(
            Experiment.Purpose.DECODE,
            new FreshPrompts(8, 11),
            new ParallelRounds(2, 5),
            List.of(Metric.TPOT_MS),
            1);
    // The checks under load send no request, so they need no server.
    ResponseVerifier verifier = new ResponseVerifier(new ForwardingClient(null), experiment, false);

    List<Boolean> kept =
        LongStream.of(900, 10, 100, 100, 100, 100, 100, 100, 100, 100)
            .mapToObj(ms -> verifier.check(decodedIn(ms)))
            .toList();

    assertThat(kept).startsWith(true, false, true);
    assertThat(verifier.clockDoubt()).isEmpty();
    assertThat(verifier.mistimedCaveat()).startsWith("2 of 10 requests were mistimed");
  }
}
