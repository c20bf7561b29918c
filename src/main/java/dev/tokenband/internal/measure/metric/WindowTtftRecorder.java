package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Response;
import java.util.Optional;

/** TTFT of the requests whose first token falls inside the window. */
final class WindowTtftRecorder implements MetricRecorder {
  private final Distribution inside = Distribution.summarized();
  private final Distribution opening = Distribution.summarized();

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    Response response = record.response();
    // A mistimed request counts too: its first token can be late, but never early.
    if (window.holds(response.firstNanos())) {
      inside.add(record.ttftMs());
    } else if (window.equals(TimeWindow.NEVER) || response.firstNanos() <= window.start()) {
      opening.add(record.ttftMs());
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(
        inside.count() > 0
            ? inside
            : opening.withCaveat(
                "no request began inside the window, so these are the opening ones"));
  }
}
