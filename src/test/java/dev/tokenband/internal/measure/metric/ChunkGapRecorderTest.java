package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import org.junit.jupiter.api.Test;

/** A token every 20 ms, sent four at a time. */
class ChunkGapRecorderTest {
  @Test
  void amongOtherStreamsABurstIsOneChunk() {
    Distribution gaps = bufferedGaps(true);

    assertThat(gaps.count()).isEqualTo(24);
    assertThat(gaps.percentile(50)).isCloseTo(80, withinPercentage(1));
  }

  @Test
  void aSingleRequestKeepsEveryGapAndNoneIsShorterThanItsPace() {
    Distribution gaps = bufferedGaps(false);

    assertThat(gaps.count()).isEqualTo(99);
    assertThat(gaps.percentile(50)).isCloseTo(20, withinPercentage(5));
    assertThat(gaps.percentile(90)).isCloseTo(80, withinPercentage(1));
  }

  private static Distribution bufferedGaps(boolean overlapping) {
    ChunkTimes chunks = new ChunkTimes();
    for (int token = 0; token < 100; token++) {
      chunks.add(token / 4 * 80_000_000L + token % 4 * 5_000L, token + 1);
    }
    MetricRecorder recorder = MetricRecorders.create(Metric.ITL_MS, overlapping, 1);
    recorder.add(new RequestRecord(null, null, chunks, 0, true), TimeWindow.ALWAYS);
    return recorder.finish(null).orElseThrow();
  }
}
