package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.ServerCounters;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * Gives a recorder the whole of each request that was due inside the window, however late it ends.
 */
final class ScheduledRecorder implements MetricRecorder {
  private final MetricRecorder inner;
  private final Function<LostRequest, OptionalDouble> valueOfLoss;
  private final Distribution losses = Distribution.summarized();

  ScheduledRecorder(MetricRecorder inner, Function<LostRequest, OptionalDouble> valueOfLoss) {
    this.inner = inner;
    this.valueOfLoss = valueOfLoss;
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    if (window.holds(record.scheduledNanos())) {
      inner.add(record, TimeWindow.ALWAYS);
    }
  }

  @Override
  public void lose(LostRequest request, TimeWindow window) {
    if (window.holds(request.scheduledNanos())) {
      valueOfLoss.apply(request).ifPresent(losses::add);
    }
  }

  @Override
  public void counted(ServerCounters counters) {
    inner.counted(counters);
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    Optional<Distribution> values = inner.finish(usage);
    if (losses.count() == 0) {
      return values;
    }
    Distribution all =
        values.map(some -> Distribution.pooled(List.of(some, losses))).orElse(losses);
    return Optional.of(all.withCaveat("lost requests count as time-outs"));
  }
}
