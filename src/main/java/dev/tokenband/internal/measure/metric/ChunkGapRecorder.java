package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Response;
import java.util.Optional;

/**
 * ITL: the time from each chunk of a response to the next. Chunks that arrive together, as through
 * a buffer, must not make the gaps look shorter.
 */
final class ChunkGapRecorder implements MetricRecorder {
  private final Distribution gaps = Distribution.summarized();
  private final boolean overlapping;

  ChunkGapRecorder(boolean overlapping) {
    this.overlapping = overlapping;
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    ChunkTimes chunks = record.chunks();
    for (int i = 1; record.wellTimed() && i < chunks.size(); i++) {
      long gap = chunks.nanosAt(i) - chunks.nanosAt(i - 1);
      boolean together = gap < Response.BURST_NANOS;
      // Single requests keep every gap, since a percentile's runs are planned by their number.
      if (!(together && overlapping) && window.holds(chunks.nanosAt(i))) {
        gaps.add((together ? Math.max(gap, chunks.meanGapNanos()) : gap) / 1e6);
      }
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(gaps);
  }
}
