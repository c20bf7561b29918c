package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;

/** TTFT of the turns after a chat's first, with the cache's part in it. */
final class FollowUpRecorder implements MetricRecorder {
  private final Distribution waits;
  private final CacheHitRecorder cache = new CacheHitRecorder();
  private final TurnTally byTurn = new TurnTally();
  private boolean anyFollowUp;

  FollowUpRecorder(boolean overlapping) {
    waits = overlapping ? Distribution.summarized() : Distribution.listed();
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    byTurn.add(record, window);
    anyFollowUp |= record.request().followUp();
    if (record.request().followUp() && window.holds(record.response().firstNanos())) {
      cache.add(record, window);
      waits.add(record.ttftMs());
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return anyFollowUp
        ? Optional.of(waits.with(cache.use()).withTurns(byTurn.turns()))
        : Optional.empty();
  }
}
