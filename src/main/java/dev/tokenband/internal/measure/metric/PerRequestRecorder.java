package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** A metric that has one value for each request. */
final class PerRequestRecorder implements MetricRecorder {
  private final Distribution values;
  private final BiFunction<RequestRecord, TimeWindow, OptionalDouble> figure;

  private PerRequestRecorder(
      Distribution values, BiFunction<RequestRecord, TimeWindow, OptionalDouble> figure) {
    this.values = values;
    this.figure = figure;
  }

  /** A pace needs chunks that arrived as they were made, so a mistimed request has none. */
  private static MetricRecorder ofPace(
      Distribution values, BiFunction<RequestRecord, TimeWindow, OptionalDouble> figure) {
    return new PerRequestRecorder(
        values,
        (record, window) ->
            record.wellTimed() ? figure.apply(record, window) : OptionalDouble.empty());
  }

  /**
   * A mistimed request counts, since its user did wait that long. One whose prompt was meant to be
   * cached does not, since it had no prefill to wait for.
   */
  private static MetricRecorder ofWait(
      Predicate<Request> counts, ToDoubleFunction<RequestRecord> figure) {
    return new PerRequestRecorder(
        Distribution.listed(),
        (record, window) ->
            !record.request().cached() && counts.test(record.request())
                ? OptionalDouble.of(figure.applyAsDouble(record))
                : OptionalDouble.empty());
  }

  static MetricRecorder decode() {
    return ofPace(Distribution.listed(), (record, window) -> record.response().decodeRate());
  }

  static MetricRecorder decodeInWindow() {
    return ofPace(Distribution.summarized(), (record, window) -> record.response().decodeRate());
  }

  static MetricRecorder tpot() {
    return ofPace(
        Distribution.listed(),
        (record, window) ->
            record.response().decodeRate().stream().map(rate -> 1000 / rate).findAny());
  }

  static MetricRecorder prefill() {
    return ofWait(
        request -> request.seenTokens() == 0,
        record -> evaluatedTokens(record) * 1000.0 / record.response().ttftMs());
  }

  /** A cache that is left as deployed may hold a part of the prompt that we know nothing of. */
  private static int evaluatedTokens(RequestRecord record) {
    Integer evaluated = record.response().report().evaluatedTokens();
    return record.request().reuse() == null || evaluated == null
        ? record.promptTokens()
        : evaluated;
  }

  static MetricRecorder ttft() {
    return ofWait(request -> true, RequestRecord::ttftMs);
  }

  static MetricRecorder latency() {
    return ofWait(request -> true, RequestRecord::latencyMs);
  }

  /** The pace inside the window, of requests that decoded there for at least half of their time. */
  static MetricRecorder tpotInWindow() {
    return ofPace(
        Distribution.summarized(),
        (record, window) -> {
          Response response = record.response();
          double tokens = record.decodedIn(window);
          long inside = window.overlap(response.firstNanos(), response.lastNanos());
          long whole = Math.min(response.lastNanos() - response.firstNanos(), window.nanos());
          return tokens > 0 && 2 * inside >= whole
              ? OptionalDouble.of(inside / 1e6 / tokens)
              : OptionalDouble.empty();
        });
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    figure.apply(record, window).ifPresent(values::add);
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(values);
  }
}
