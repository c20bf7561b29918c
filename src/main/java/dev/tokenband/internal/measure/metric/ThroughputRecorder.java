package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.support.Numbers;
import java.util.Optional;

/** The tokens a second that overlapping requests produce together, divided among the streams. */
final class ThroughputRecorder implements MetricRecorder {
  private static final double NOTABLE_WAITING_SHARE = 0.1;

  private final int streams;
  private TimeWindow counted = TimeWindow.NEVER;
  private long firstSent = Long.MAX_VALUE;
  private long lastToken = Long.MIN_VALUE;
  private double tokens;
  private long inFlightNanos;
  private long waitingNanos;

  ThroughputRecorder(int streams) {
    this.streams = streams;
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    Response response = record.response();
    counted = window;
    firstSent = Math.min(firstSent, response.sentNanos());
    lastToken = Math.max(lastToken, response.lastNanos());
    inFlightNanos += record.nanosInFlight(window);
    waitingNanos += window.overlap(response.sentNanos(), response.firstNanos());
    tokens += record.decodedIn(window);
    tokens += window.holds(response.firstNanos()) ? response.firstTokens() : 0;
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    if (inFlightNanos == 0) {
      return Optional.of(Distribution.listed());
    }
    long nanos = counted.equals(TimeWindow.ALWAYS) ? lastToken - firstSent : counted.nanos();
    Distribution rate = Distribution.of(Math.round(tokens) / (nanos / 1e9) / streams);
    double waiting = (double) waitingNanos / inFlightNanos;
    if (waiting > NOTABLE_WAITING_SHARE) {
      rate.withCaveat(
          "requests spent "
              + Numbers.percent(waiting, 0)
              + " of the window before their first token, which more @Workload tokens would lessen");
    }
    return Optional.of(rate);
  }
}
