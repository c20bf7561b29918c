package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Response;
import java.util.Optional;

/**
 * ITL: the time from each chunk of a response to the next. Chunks that arrive together count as
 * one, so that buffering or speculation cannot make the gaps look shorter.
 */
final class ChunkGapRecorder implements MetricRecorder {
  private final Distribution gaps = Distribution.summarized();

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    ChunkTimes chunks = record.chunks();
    for (int i = 1; record.wellTimed() && i < chunks.size(); i++) {
      long gap = chunks.nanosAt(i) - chunks.nanosAt(i - 1);
      if (gap >= Response.BURST_NANOS && window.holds(chunks.nanosAt(i))) {
        gaps.add(gap / 1e6);
      }
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(gaps);
  }
}
