package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;
import java.util.function.Predicate;

/** The requests a second that ended well and that {@code counts} accepts. */
final class RequestRateRecorder implements MetricRecorder {
  private final Predicate<RequestRecord> counts;
  private final boolean whenDue;
  private TimeWindow counted = TimeWindow.NEVER;
  private long firstSent = Long.MAX_VALUE;
  private long lastEnded = Long.MIN_VALUE;
  private double requests;

  /**
   * With {@code whenDue}, a scheduled request counts if it was due inside the window; otherwise, if
   * it ended there.
   */
  RequestRateRecorder(Predicate<RequestRecord> counts, boolean whenDue) {
    this.counts = counts;
    this.whenDue = whenDue;
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    counted = window;
    firstSent = Math.min(firstSent, record.response().sentNanos());
    lastEnded = Math.max(lastEnded, record.endedNanos());
    if (!counts.test(record)) {
      return;
    }
    if (record.scheduled().isPresent()) {
      requests += window.holds(whenDue ? record.scheduledNanos() : record.endedNanos()) ? 1 : 0;
    } else {
      // Streams end together, so one on the window's edge counts in part.
      requests +=
          (double) record.nanosInFlight(window)
              / Math.max(1, record.nanosInFlight(TimeWindow.ALWAYS));
    }
  }

  @Override
  public void lose(LostRequest request, TimeWindow window) {
    counted = window;
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    long nanos = counted.equals(TimeWindow.ALWAYS) ? lastEnded - firstSent : counted.nanos();
    return Optional.of(
        nanos == 0 ? Distribution.listed() : Distribution.of(requests * 1e9 / nanos));
  }
}
