package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Simulated times, in milliseconds. */
class TallyTest {
  private static final long MS = 1_000_000;
  private static final List<Double> PERCENTILES = List.of(50.0, 99.0);
  private static final ServerReport SILENT =
      new ServerReport(null, null, null, null, null, null, null, null, null, false, null);

  private final Tally tally = new Tally(1000 * MS, 2000 * MS);

  /** Each chunk holds {@code size} tokens, of which the stream could count {@code counted}. */
  private static Answer answer(
      long sent, long first, long period, int chunks, int size, int counted) {
    Request ask = new Request(Prompt.ofText("a", 1), chunks * size, false);
    ChunkTimes trace = new ChunkTimes(ask, new ChunkTimes.Overlap());
    for (int i = 0; i < chunks; i++) {
      trace.tokens((first + i * period) * MS, (i + 1) * counted);
    }
    long last = (first + (chunks - 1) * period) * MS;
    return new Answer(
        ask,
        new Response(
            sent * MS, first * MS, last, chunks, size, chunks * size, "", List.of(), SILENT),
        trace,
        last);
  }

  @ParameterizedTest
  @CsvSource({"10, 1, 1", "70, 7, 7", "70, 7, 1", "300, 30, 1"})
  void aStreamAcrossBothEdgesCountsItsPaceHoweverItIsBundled(int period, int size, int counted) {
    tally.add(answer(0, 133, period, 3000 / period, size, counted), true);

    assertThat(tally.tokens()).isEqualTo(100);
    assertThat(tally.meanInFlight()).isEqualTo(1);
    assertThat(tally.ttft().count()).isZero();
    assertThat(tally.tpot().percentiles(PERCENTILES).get("50"))
        .isCloseTo(10, withinPercentage(0.1));
    assertThat(tally.itl().percentiles(PERCENTILES).get("50"))
        .isCloseTo(period, withinPercentage(0.1));
  }

  @Test
  void onlyWhatLiesInsideCounts() {
    tally.add(answer(0, 100, 10, 50, 1, 1), true);
    tally.add(answer(1100, 1300, 10, 21, 1, 1), true);
    tally.add(answer(1900, 1980, 10, 50, 1, 1), true);

    assertThat(tally.requests()).isEqualTo(2);
    assertThat(tally.tokens()).isEqualTo(21 + 3);
    assertThat(tally.meanInFlight()).isEqualTo(0.5);
    assertThat(tally.waitingShare()).isEqualTo(280 / 500.0);
    assertThat(List.of(tally.ttft().count(), tally.tpot().count(), tally.itl().count()))
        .containsExactly(2L, 1L, 22L);
  }

  @Test
  void aMistimedRequestGivesItsTokensAndNoLatency() {
    tally.add(answer(1100, 1300, 10, 21, 1, 1), false);

    assertThat(tally.tokens()).isEqualTo(21);
    assertThat(tally.ttft().count() + tally.tpot().count() + tally.itl().count()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"25, 95, 2", "25, 97, 1", "1, 79, 2", "1, 80, 1"})
  void aStreamOverlapsAnotherUntilShortlyBeforeItsEnd(int period, int tokensSoFar, int atOnce) {
    ChunkTimes.Overlap overlap = new ChunkTimes.Overlap();
    Request ask = new Request(Prompt.ofText("a", 1), 100, false);
    ChunkTimes earlier = new ChunkTimes(ask, overlap);
    IntStream.rangeClosed(1, tokensSoFar).forEach(n -> earlier.tokens(n * MS * period, n));

    new ChunkTimes(ask, overlap).tokens(tokensSoFar * MS * period, 1);

    assertThat(overlap.peak()).isEqualTo(atOnce);
  }

  @Test
  void aPercentileNeedsEnoughSamples() {
    Latencies latencies = new Latencies();
    LongStream.range(1, 500).forEach(ms -> latencies.add(ms * MS));
    assertThat(latencies.percentiles(PERCENTILES)).containsOnlyKeys("50");

    latencies.add(500 * MS);
    assertThat(latencies.percentiles(PERCENTILES).get("99")).isCloseTo(495, withinPercentage(0.1));
  }

  @ParameterizedTest
  @CsvSource({
    "3, 2.99, 3, 0, false, false,",
    "3, 2.90, 3, 0, true, false, Raise @Workload tokens",
    "3, 2.99, 2, 0, true, true, decoded at most 2 at once",
    "3, 2.99, 3, 1, true, true, queue held 1.00 requests",
    "256, 201, 238, 0, true, true, went on restarts",
    "256, 255.9, 256, 0.1, false, true,",
    "1, 0.9, 1, 0, false, false,"
  })
  void occupancyFollowsTheRegistrysThresholds(
      int streams,
      double inFlight,
      int atOnce,
      double queued,
      boolean underfilled,
      boolean limited,
      String cause) {
    Occupancy occupancy = new Occupancy(streams, inFlight, atOnce, queued);

    assertThat(occupancy.underfilled()).isEqualTo(underfilled);
    assertThat(occupancy.capacityLimited()).isEqualTo(limited);
    assertThat(occupancy.shortfall().orElse("filled")).contains(cause == null ? "filled" : cause);
  }

  @Test
  void aBusyClientIsADistortion() {
    assertThat(ClientCpu.distortion(0.1, 3, 16)).isEmpty();
    assertThat(ClientCpu.distortion(0.9, 0.9, 16).orElseThrow()).contains("busy 90%");
    assertThat(ClientCpu.distortion(0.1, 0.8, 2).orElseThrow()).contains("0.8 of 2 CPUs");
  }
}
