package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkGapRecorderTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void chunksThatArriveTogetherMakeOneGap(boolean overlapping) {
    ChunkTimes chunks = new ChunkTimes();
    for (int token = 0; token < 32; token++) {
      chunks.add(token / 4 * 80_000_000L + token % 4 * 5_000L, token + 1);
    }

    Distribution gaps = gapsOf(chunks, overlapping);

    assertThat(gaps.count()).isEqualTo(7);
    assertThat(gaps.percentile(50)).isCloseTo(80, withinPercentage(1));
  }

  @Test
  void aSteadyStreamKeepsItsGapsHoweverFastItIs() {
    ChunkTimes chunks = new ChunkTimes();
    for (int token = 0; token < 32; token++) {
      chunks.add(token * 40_000L, token + 1);
    }

    assertThat(gapsOf(chunks, false).count()).isEqualTo(31);
  }

  private static Distribution gapsOf(ChunkTimes chunks, boolean overlapping) {
    MetricRecorder recorder = MetricRecorders.create(Metric.ITL_MS, overlapping, 1);
    recorder.add(new RequestRecord(null, null, chunks, 0, true), TimeWindow.ALWAYS);
    return recorder.finish(null).orElseThrow();
  }
}
