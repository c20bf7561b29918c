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
    long shortest = shortestGap(chunks);
    for (int i = 1; record.wellTimed() && i < chunks.size(); i++) {
      long gap = chunks.nanosAt(i) - chunks.nanosAt(i - 1);
      if (gap >= shortest && window.holds(chunks.nanosAt(i))) {
        gaps.add(gap / 1e6);
      }
    }
  }

  /** A toy model can decode faster than a burst arrives, so its own pace lowers the limit. */
  private static long shortestGap(ChunkTimes chunks) {
    int last = chunks.size() - 1;
    long mean = last < 1 ? 0 : (chunks.nanosAt(last) - chunks.nanosAt(0)) / last;
    return Math.max(1, Math.min(Response.BURST_NANOS, mean / 4));
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(gaps);
  }
}
