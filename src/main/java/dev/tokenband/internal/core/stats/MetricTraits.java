package dev.tokenband.internal.core.stats;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that measuring and judging must know about a metric, beyond its public name, unit and
 * direction.
 *
 * @param floor some figures are about 0 on a healthy server, where the ratio of two is all noise.
 *     Such a figure counts as at least this much.
 * @param unnoticed a change that no user would notice, however small the figure. A check-up looks
 *     for no smaller one.
 */
public record MetricTraits(Source source, double floor, double unnoticed, Set<Mark> marks) {
  private static final Map<Metric, MetricTraits> ALL = new EnumMap<>(Metric.class);

  static {
    Stream.of(Metric.values()).forEach(metric -> ALL.put(metric, define(metric)));
  }

  /** The part of the server's work that a metric reflects. */
  public enum Source {
    PREFILL,
    DECODING,
    /** Prefill and decoding together. */
    WHOLE_REQUEST,
    /** Read by telemetry, over whole requests. */
    SENSOR
  }

  public enum Mark {
    /** Recorded only for a test that names it. */
    ON_REQUEST,
    /** One count for each sample, so one sample of 0 must not outweigh the rest. */
    COUNT,
    /** Only requests that build on earlier ones have it. */
    NEEDS_REUSE,
    /** A comparison gives it samples of its own, since it would slow or blur the others'. */
    APART,
    /** Read for the whole machine, so time slices cannot tell the sides apart. */
    UNSLICED,
    /** A server that is held up for a moment has the same figure. */
    UNTIMED
  }

  private static MetricTraits define(Metric metric) {
    return switch (metric) {
      case DECODE, AGGREGATE_DECODE, TPOT_MS -> traits(Source.DECODING, 0, 0);
      case ITL_MS -> traits(Source.DECODING, 0, 5);
      case DRAFT_ACCEPTANCE ->
          traits(Source.DECODING, 0, 0, Mark.ON_REQUEST, Mark.COUNT, Mark.UNTIMED);
      case PREFILL -> traits(Source.PREFILL, 0, 0);
      case TTFT_MS -> traits(Source.PREFILL, 0, 5);
      case FOLLOW_UP_TTFT_MS -> traits(Source.PREFILL, 0, 5, Mark.NEEDS_REUSE);
      case CACHE_HIT_RATE -> traits(Source.PREFILL, 0, 0, Mark.NEEDS_REUSE, Mark.UNTIMED);
      case LATENCY_MS -> traits(Source.WHOLE_REQUEST, 0, 5);
      case CAPACITY -> traits(Source.WHOLE_REQUEST, 0, 0);
      case REQUEST_RATE, GOODPUT -> traits(Source.WHOLE_REQUEST, 0, 0, Mark.COUNT);
      case PEAK_RSS_MIB, PEAK_VRAM_MIB -> traits(Source.SENSOR, 0, 0, Mark.UNTIMED);
      case STARTUP_MS -> traits(Source.SENSOR, 0, 250, Mark.ON_REQUEST, Mark.UNTIMED);
      case RSS_GROWTH_MIB -> traits(Source.SENSOR, 4, 2, Mark.ON_REQUEST, Mark.UNTIMED);
      case IDLE_CPU -> traits(Source.SENSOR, 0.05, 0.02, Mark.ON_REQUEST, Mark.APART, Mark.UNTIMED);
      case JOULES_PER_TOKEN ->
          traits(Source.SENSOR, 0, 0, Mark.ON_REQUEST, Mark.APART, Mark.UNSLICED);
    };
  }

  private static MetricTraits traits(Source source, double floor, double unnoticed, Mark... marks) {
    return new MetricTraits(source, floor, unnoticed, Set.of(marks));
  }

  public static MetricTraits of(Metric metric) {
    return requireNonNull(ALL.get(metric));
  }

  public static boolean allFrom(Source source, Collection<Metric> metrics) {
    return metrics.stream().allMatch(metric -> of(metric).source == source);
  }

  public boolean is(Mark mark) {
    return marks.contains(mark);
  }

  public boolean fromSensor() {
    return source == Source.SENSOR;
  }

  public double raise(double figure) {
    return Math.max(floor, figure);
  }

  /** The words before a compared figure. One that was raised to the noise floor is only a bound. */
  public String qualifier(double figure) {
    return floor > 0 && figure <= 1.0001 * floor ? "at most " : "";
  }
}
