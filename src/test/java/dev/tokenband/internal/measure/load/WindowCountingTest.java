package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.measure.metric.ChunkTimes;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.MetricRecorder;
import dev.tokenband.internal.measure.metric.MetricRecorders;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerCounters;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Simulated times, in milliseconds. */
class WindowCountingTest {
  private static final long MS = 1_000_000;

  private static final ServerReport SILENT =
      new ServerReport(null, null, null, null, null, null, null, null, null, false, null);

  private static final TimeWindow WINDOW = new TimeWindow(1000 * MS, 2000 * MS);

  private static Distribution recorded(Metric metric, TimeWindow window, RequestRecord... records) {
    MetricRecorder recorder = MetricRecorders.create(metric, true, 1);
    Stream.of(records).forEach(record -> recorder.add(record, window));
    return recorder.finish(Usage.UNKNOWN).orElseThrow();
  }

  /** Each chunk holds {@code size} tokens, of which the stream could count {@code counted}. */
  private static RequestRecord answer(
      long sent, long first, long period, int chunks, int size, int counted) {
    Request ask = new Request(Prompt.ofText("a", 1), chunks * size, false);
    ChunkTimes times = new ChunkTimes();
    for (int i = 0; i < chunks; i++) {
      times.add((first + i * period) * MS, (i + 1) * counted);
    }
    long last = (first + (chunks - 1) * period) * MS;
    return new RequestRecord(
        ask,
        new Response(
            sent * MS, first * MS, last, chunks, size, chunks * size, "", List.of(), SILENT),
        times,
        last,
        true);
  }

  @ParameterizedTest
  @CsvSource({"10, 1, 1", "70, 7, 7", "70, 7, 1", "300, 30, 1"})
  void aStreamAcrossBothEdgesCountsItsPaceHoweverItIsBundled(int period, int size, int counted) {
    RequestRecord across = answer(0, 133, period, 3000 / period, size, counted);

    assertThat(recorded(Metric.AGGREGATE_DECODE, WINDOW, across).mean()).isEqualTo(100);
    assertThat(across.nanosInFlight(WINDOW)).isEqualTo(WINDOW.nanos());
    assertThat(recorded(Metric.TPOT_MS, WINDOW, across).mean())
        .isCloseTo(10, withinPercentage(0.1));
    assertThat(recorded(Metric.ITL_MS, WINDOW, across).percentile(50))
        .isCloseTo(period, withinPercentage(0.1));
  }

  @Test
  void onlyWhatLiesInsideCounts() {
    RequestRecord[] records = {
      answer(0, 100, 10, 50, 1, 1),
      answer(1100, 1300, 10, 21, 1, 1),
      answer(1900, 1980, 10, 50, 1, 1)
    };
    Series rate =
        recorded(Metric.AGGREGATE_DECODE, WINDOW, records)
            .toSeries(new Cell(Metric.AGGREGATE_DECODE, 1, 1), List.of());

    assertThat(rate.samples()).containsExactly(21.0 + 3);
    assertThat(rate.caveat()).contains("56% of the window before their first token");
    assertThat(
            Stream.of(Metric.TTFT_MS, Metric.TPOT_MS, Metric.ITL_MS)
                .map(metric -> recorded(metric, WINDOW, records).count()))
        .containsExactly(2L, 1L, 22L);
  }

  @Test
  void fixedWorkCountsFromTheFirstRequestToTheLastToken() {
    RequestRecord[] records = {answer(500, 600, 10, 41, 1, 1), answer(500, 910, 10, 60, 1, 1)};

    assertThat(recorded(Metric.AGGREGATE_DECODE, TimeWindow.ALWAYS, records).mean()).isEqualTo(101);
  }

  @Test
  void aMistimedRequestGivesItsTokensAndItsWaitButNoPace() {
    RequestRecord mistimed = answer(1100, 1300, 10, 21, 1, 1).on(SampleClock.REAL, false);

    assertThat(recorded(Metric.AGGREGATE_DECODE, WINDOW, mistimed).mean()).isEqualTo(21);
    assertThat(List.of(Metric.TTFT_MS, Metric.LATENCY_MS))
        .allMatch(metric -> recorded(metric, WINDOW, mistimed).count() == 1);
    assertThat(List.of(Metric.TPOT_MS, Metric.ITL_MS))
        .allMatch(metric -> recorded(metric, WINDOW, mistimed).count() == 0);
  }

  @Test
  void theServersTotalsGiveTheHitRateOfScheduledRequestsToo() {
    RequestRecord plain = answer(1100, 1300, 10, 21, 1, 1);
    Request followUp = Request.asDeployed(Prompt.ofText("a", 120), 21, new Request.Reuse(100, 2));
    MetricRecorder recorder = MetricRecorders.createScheduled(Metric.CACHE_HIT_RATE);

    recorder.add(
        new RequestRecord(followUp, plain.response(), plain.chunks(), plain.endedNanos(), true),
        WINDOW);
    recorder.counted(new ServerCounters(120, 75, 0, 0, 0));

    assertThat(recorder.finish(Usage.UNKNOWN).orElseThrow().mean()).isEqualTo(0.75);
  }

  @ParameterizedTest
  @CsvSource({"25, 95, 2", "25, 97, 1", "1, 79, 2", "1, 80, 1"})
  void aStreamOverlapsAnotherUntilShortlyBeforeItsEnd(int period, int tokensSoFar, int atOnce) {
    OverlapCounter overlap = new OverlapCounter();
    Request ask = new Request(Prompt.ofText("a", 1), 100, false);
    StreamObserver earlier = overlap.watch(ask);
    IntStream.rangeClosed(1, tokensSoFar).forEach(n -> earlier.tokens(n * MS * period, n));

    overlap.watch(ask).tokens(tokensSoFar * MS * period, 1);

    assertThat(overlap.peak()).isEqualTo(atOnce);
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
    Occupancy occupancy = new Occupancy(streams, 1, inFlight, atOnce, queued);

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
