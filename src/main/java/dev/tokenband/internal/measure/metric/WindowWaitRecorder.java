package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Response;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;

/**
 * A wait of overlapping requests, which counts if it ends inside the window. Where none does, other
 * requests stand in. A mistimed request counts too: a token can arrive late, but never early.
 */
final class WindowWaitRecorder implements MetricRecorder {
  private final ToLongFunction<Response> endOfWait;
  private final BiPredicate<RequestRecord, TimeWindow> standsIn;
  private final String standInCaveat;
  private final Distribution inside = Distribution.summarized();
  private final Distribution standIns = Distribution.summarized();

  private WindowWaitRecorder(
      ToLongFunction<Response> endOfWait,
      BiPredicate<RequestRecord, TimeWindow> standsIn,
      String standInCaveat) {
    this.endOfWait = endOfWait;
    this.standsIn = standsIn;
    this.standInCaveat = standInCaveat;
  }

  static MetricRecorder ttft() {
    return new WindowWaitRecorder(
        Response::firstNanos,
        (record, window) ->
            window.equals(TimeWindow.NEVER) || record.response().firstNanos() <= window.start(),
        "no request began inside the window, so these are the opening ones");
  }

  static MetricRecorder latency() {
    return new WindowWaitRecorder(
        Response::lastNanos,
        (record, window) -> record.nanosInFlight(window) > 0,
        "no request ended inside the window, so these ended after it");
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    long end = endOfWait.applyAsLong(record.response());
    double waitMs = (end - record.scheduledNanos()) / 1e6;
    if (window.holds(end)) {
      inside.add(waitMs);
    } else if (standsIn.test(record, window)) {
      standIns.add(waitMs);
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(inside.count() > 0 ? inside : standIns.withCaveat(standInCaveat));
  }
}
