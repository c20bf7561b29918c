package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;

/** Makes one metric of one sample's requests, in constant memory. */
@FunctionalInterface
public interface MetricRecorder {
  /** Takes a request, of which only the part inside the window counts. */
  default void add(RequestRecord record, TimeWindow window) {}

  /** Takes a scheduled request that failed or timed out. */
  default void lose(LostRequest request, TimeWindow window) {}

  /** Empty where this sample cannot have the metric, as when a sensor is absent. */
  Optional<Distribution> finish(Usage usage);
}
