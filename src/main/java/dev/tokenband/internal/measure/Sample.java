package dev.tokenband.internal.measure;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.measure.load.LoadReport;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SloTally;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.TokenbandException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * One sample of an experiment on one server.
 *
 * @param cells the figures that it has; they mean nothing if there is a {@code doubt}
 * @param requests how many requests count
 * @param answerTokens the mean length of the answers that ended well
 * @param checked the request that got every check, with real time stamps
 * @param metered null where no telemetry ran
 * @param failure the request that ended the sample early
 */
public record Sample(
    Map<Cell, Distribution> cells,
    @Nullable Doubt doubt,
    int requests,
    double answerTokens,
    long drafted,
    long accepted,
    @Nullable Checked checked,
    LoadReport load,
    SloTally tally,
    Span.@Nullable Result metered,
    @Nullable TokenbandException failure) {

  /** A request, and what verifying it found. */
  public record Checked(RequestRecord record, Verification verification) {}

  /** Each metric's first cell. */
  public Map<Metric, Distribution> figures() {
    Map<Metric, Distribution> figures = new LinkedHashMap<>();
    cells.forEach((cell, values) -> figures.putIfAbsent(cell.metric(), values));
    return figures;
  }

  /** The evidence that something else used the machine. It excuses no wrong answer. */
  public @Nullable String disturbance() {
    return metered == null || (doubt != null && doubt.isWrongAnswer())
        ? null
        : metered.disturbance();
  }

  /** What the prompt cache did, where a metric looked at that. */
  public CacheUse cacheUse() {
    return cells.values().stream()
        .map(Distribution::cacheUse)
        .max(Comparator.comparingLong(CacheUse::seen))
        .orElse(CacheUse.NONE);
  }

  /** Whether our own timing is in doubt, as when this JVM is held up. */
  public boolean hasClockDoubt() {
    return sentLate() || (doubt != null && doubt.reason() == Doubt.Reason.CLOCK);
  }

  boolean sentLate() {
    return doubt != null && doubt.reason() == Doubt.Reason.SENDER_LATE;
  }

  /** Empty where the sample is in doubt, or has no value of that metric. */
  public OptionalDouble median(Metric metric) {
    Distribution values = figures().get(metric);
    return doubt != null || values == null || values.count() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(values.percentile(50));
  }

  Sample with(Doubt other) {
    return new Sample(
        cells,
        other,
        requests,
        answerTokens,
        drafted,
        accepted,
        checked,
        load,
        tally,
        metered,
        failure);
  }
}
