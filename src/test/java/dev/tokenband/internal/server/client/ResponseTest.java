package dev.tokenband.internal.server.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ResponseTest {
  private static final long MS = 1_000_000;

  /** Fourteen tokens, which the server says it decoded in 30.4 ms. */
  private static Response arrivingOver(double ms) {
    ServerReport report =
        new ServerReport(null, 8, 8, null, 14, 1.0, 30.4, null, null, false, null);
    return new Response(
        0, 50 * MS, 50 * MS + Math.round(ms * MS), 14, 1, 14, "", List.of(), report);
  }

  @Test
  void aLateFirstChunkNeitherRaisesTheRateNorVoidsTheRun() {
    Response late = arrivingOver(10.9);

    assertThat(late.withTimes(nanos -> nanos).decodeRate().orElseThrow()).isBetween(427.0, 437.0);
    assertThat(ResponseChecks.clock(new Request(Prompt.ofText("a", 8), 14, false), late, false))
        .isNull();
  }

  @Test
  void slowDeliveryCountsInFull() {
    assertThat(arrivingOver(52).decodeRate()).hasValue(250);
  }

  @Test
  void timeSpentFrozenIsNotPutBackByTheServersClock() {
    assertThat(arrivingOver(26).withTimes(nanos -> nanos / 2).decodeRate()).hasValue(1000);
  }
}
