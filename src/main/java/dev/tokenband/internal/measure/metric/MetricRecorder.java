package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.ServerCounters;
import java.util.Optional;

/** Makes one metric of one sample's requests, in constant memory. */
@FunctionalInterface
public interface MetricRecorder {
  /** Takes a request, of which only the part inside the window counts. */
  default void add(RequestRecord record, TimeWindow window) {}

  /** Takes a scheduled request that failed or timed out. */
  default void lose(LostRequest request, TimeWindow window) {}

  /** Takes what the server itself counted during the sample, for all its clients. */
  default void counted(ServerCounters counters) {}

  /** Empty where this sample cannot have the metric, as when a sensor is absent. */
  Optional<Distribution> finish(Usage usage);
}
