package dev.tokenband.internal.measure.metric;

import dev.tokenband.Metric;
import java.util.Optional;
import java.util.OptionalDouble;

/** The recorder of each metric. */
public final class MetricRecorders {
  private MetricRecorders() {}

  /** {@code overlapping} says whether the sample's requests run at the same time. */
  public static MetricRecorder create(Metric metric, boolean overlapping, int streams) {
    return switch (metric) {
      case DECODE -> overlapping ? new ThroughputRecorder(streams) : PerRequestRecorder.decode();
      case AGGREGATE_DECODE ->
          overlapping ? new ThroughputRecorder(1) : PerRequestRecorder.decode();
      case PREFILL -> overlapping ? new JointPrefillRecorder() : PerRequestRecorder.prefill();
      case TTFT_MS -> overlapping ? WindowWaitRecorder.ttft() : PerRequestRecorder.ttft();
      case TPOT_MS -> overlapping ? PerRequestRecorder.tpotInWindow() : PerRequestRecorder.tpot();
      case ITL_MS -> new ChunkGapRecorder(overlapping);
      case REQUEST_RATE -> new RequestRateRecorder(record -> true, false);
      // The sampler records GOODPUT with its SloTally. CAPACITY comes from a search over samples.
      case GOODPUT, CAPACITY -> usage -> Optional.empty();
      case FOLLOW_UP_TTFT_MS -> new FollowUpRecorder(overlapping);
      case CACHE_HIT_RATE -> new CacheHitRecorder();
      case DRAFT_ACCEPTANCE -> new DraftRecorder();
      case LATENCY_MS -> overlapping ? WindowWaitRecorder.latency() : PerRequestRecorder.latency();
      case PEAK_RSS_MIB -> usage -> Optional.ofNullable(usage.peakRssMib()).map(Distribution::of);
      case PEAK_VRAM_MIB -> usage -> Optional.ofNullable(usage.peakVramMib()).map(Distribution::of);
      // ProcessRecorders replaces these once a sample is metered.
      case STARTUP_MS, RSS_GROWTH_MIB, IDLE_CPU, JOULES_PER_TOKEN -> usage -> Optional.empty();
    };
  }

  /** For requests that arrive on a schedule. There is no number of streams to divide among. */
  public static MetricRecorder createScheduled(Metric metric) {
    if (metric == Metric.AGGREGATE_DECODE || metric == Metric.REQUEST_RATE) {
      return create(metric, true, 1);
    }
    return new ScheduledRecorder(
        metric == Metric.DECODE ? PerRequestRecorder.decodeInWindow() : create(metric, true, 1),
        lost -> valueOfLoss(metric, lost));
  }

  private static OptionalDouble valueOfLoss(Metric metric, LostRequest lost) {
    return switch (metric) {
      case DECODE -> OptionalDouble.of(0);
      case TTFT_MS, TPOT_MS, ITL_MS -> OptionalDouble.of(lost.countsAsMs());
      case LATENCY_MS -> OptionalDouble.of(lost.latencyMs());
      case FOLLOW_UP_TTFT_MS ->
          lost.followUp() ? OptionalDouble.of(lost.countsAsMs()) : OptionalDouble.empty();
      case AGGREGATE_DECODE,
          PREFILL,
          REQUEST_RATE,
          GOODPUT,
          CAPACITY,
          CACHE_HIT_RATE,
          DRAFT_ACCEPTANCE,
          PEAK_RSS_MIB,
          PEAK_VRAM_MIB,
          STARTUP_MS,
          RSS_GROWTH_MIB,
          IDLE_CPU,
          JOULES_PER_TOKEN ->
          OptionalDouble.empty();
    };
  }
}
