package dev.tokenband.internal.run.sweep;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.RawRow;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.SampleLog;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/** The samples of one row of a sweep. They go to the row's folder, not into the receipt. */
final class TrialSamples implements SampleLog {
  private final Path rawRows;
  private final Cell cell;
  private final List<Double> values = new ArrayList<>();
  private @Nullable String disturbance;

  TrialSamples(Path folder, Cell cell) {
    this.cell = cell;
    rawRows = folder.resolve(RawRow.FILE_NAME);
  }

  /** Keeps the sample's value, and returns whether an undisturbed first one is {@code hopeless}. */
  boolean add(Experiment experiment, Sample sample, DoublePredicate hopeless) {
    if (disturbance == null) {
      disturbance = sample.disturbance();
    }
    if (!experiment.cells().contains(cell)) {
      return false;
    }
    sample
        .median(cell.metric())
        .ifPresent(value -> values.add(MetricTraits.of(cell.metric()).raise(value)));
    return values.size() == 1 && sample.disturbance() == null && hopeless.test(values.get(0));
  }

  Trial trial(
      List<Series> measured,
      List<Band> memoryBands,
      List<String> notes,
      String effect,
      double seconds,
      double loadSeconds) {
    Optional<Series> series =
        measured.stream().filter(each -> each.cell().equals(cell)).findFirst();
    if (series.isEmpty()) {
      return Trial.missedAtReady(BandJudge.notMeasured(cell, measured), seconds);
    }
    String withheld = series.get().withheld();
    if (withheld != null) {
      return Trial.failed(withheld, seconds);
    }
    Verdict miss =
        memoryBands.stream()
            .flatMap(band -> BandJudge.judge(band, measured).stream())
            .filter(verdict -> !verdict.passed())
            .findFirst()
            .orElse(null);
    return new Trial(
        values,
        peak(measured, Metric.PEAK_RSS_MIB),
        peak(measured, Metric.PEAK_VRAM_MIB),
        null,
        miss,
        notes,
        disturbance,
        seconds,
        loadSeconds,
        effect);
  }

  @Override
  public void raw(RawRow row) {
    Disk.append(rawRows, Json.line(row) + "\n");
  }

  private static @Nullable Double peak(List<Series> measured, Metric metric) {
    return measured.stream()
        .filter(series -> series.cell().metric() == metric)
        .flatMap(series -> series.samples().stream())
        .max(Double::compare)
        .orElse(null);
  }
}
