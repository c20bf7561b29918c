package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.Response;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Function;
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

  private static MetricRecorder of(Function<RequestRecord, OptionalDouble> figure) {
    return new PerRequestRecorder(Distribution.listed(), (record, window) -> figure.apply(record));
  }

  /** A cached prompt says nothing about prefill. */
  private static MetricRecorder ofFreshPrompts(ToDoubleFunction<RequestRecord> figure) {
    return of(
        record ->
            record.request().cached()
                ? OptionalDouble.empty()
                : OptionalDouble.of(figure.applyAsDouble(record)));
  }

  static MetricRecorder decode() {
    return of(record -> record.response().decodeRate());
  }

  static MetricRecorder decodeInWindow() {
    return new PerRequestRecorder(
        Distribution.summarized(), (record, window) -> record.response().decodeRate());
  }

  static MetricRecorder tpot() {
    return of(record -> record.response().decodeRate().stream().map(rate -> 1000 / rate).findAny());
  }

  static MetricRecorder prefill() {
    return of(
        record ->
            record.request().cached() || record.request().seenTokens() > 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(evaluatedTokens(record) * 1000.0 / record.response().ttftMs()));
  }

  /** A cache that is left as deployed may hold a part of the prompt that we know nothing of. */
  private static int evaluatedTokens(RequestRecord record) {
    Integer evaluated = record.response().report().evaluatedTokens();
    return record.request().reuse() == null || evaluated == null
        ? record.promptTokens()
        : evaluated;
  }

  static MetricRecorder ttft() {
    return ofFreshPrompts(RequestRecord::ttftMs);
  }

  static MetricRecorder latency() {
    return ofFreshPrompts(RequestRecord::latencyMs);
  }

  /** The pace inside the window, of requests that decoded there for at least half of their time. */
  static MetricRecorder tpotInWindow() {
    return new PerRequestRecorder(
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
    if (record.wellTimed()) {
      figure.apply(record, window).ifPresent(values::add);
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(values);
  }
}
