package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;

/** Latency of the requests whose last token falls inside the window. */
final class WindowLatencyRecorder implements MetricRecorder {
  private final Distribution inside = Distribution.summarized();
  private final Distribution outlasting = Distribution.summarized();

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    if (window.holds(record.response().lastNanos())) {
      inside.add(record.latencyMs());
    } else if (record.nanosInFlight(window) > 0) {
      outlasting.add(record.latencyMs());
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(
        inside.count() > 0
            ? inside
            : outlasting.withCaveat("no request ended inside the window, so these ended after it"));
  }
}
