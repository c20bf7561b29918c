package dev.tokenband.internal.measure;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the runs at one context into a series for each metric. */
final class RunSeries {
  private static final List<Double> USUAL_PERCENTILES = List.of(50.0, 90.0, 95.0, 99.0);

  private final int context;
  private final List<TimedRuns.Taken> runs;

  RunSeries(int context, List<TimedRuns.Taken> runs) {
    this.context = context;
    this.runs = runs;
  }

  Series prefill() {
    return series(Metric.PREFILL, Run::prefillTokS).orElseThrow();
  }

  /** All but prefill, which may have runs of its own. A sensor that is absent gives no series. */
  List<Series> decode(@Nullable Double ceiling, List<Band> bands) {
    return Stream.of(
            series(Metric.DECODE, Run::decodeTokS).map(series -> series.withCeiling(ceiling)),
            series(Metric.AGGREGATE_DECODE, Run::decodeTokS)
                .map(series -> series.withCeiling(ceiling)),
            series(Metric.TTFT_MS, Run::ttftMs),
            series(
                Metric.TPOT_MS, run -> run.decodeTokS() == null ? null : 1000 / run.decodeTokS()),
            Optional.of(withheld(Metric.ITL_MS).orElseGet(() -> gaps(bands))),
            series(Metric.PEAK_RSS_MIB, run -> run.usage().peakRssMib()),
            series(Metric.PEAK_VRAM_MIB, run -> run.usage().peakVramMib()))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Series> series(Metric metric, Function<Run, @Nullable Double> figure) {
    List<Double> samples =
        runs.stream().map(taken -> figure.apply(taken.run())).filter(Objects::nonNull).toList();
    return withheld(metric)
        .or(
            () ->
                samples.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Series.of(cell(metric), samples).withCaveat(caveat())));
  }

  /** Judging only the runs that happened to verify would be a choice among them. */
  private Optional<Series> withheld(Metric metric) {
    return runs.stream()
        .map(TimedRuns.Taken::run)
        .filter(run -> !run.status().equals(TimedRuns.OK))
        .findFirst()
        .map(run -> Series.withheld(cell(metric), "run " + run.run() + " is " + run.decode()));
  }

  private Series gaps(List<Band> bands) {
    List<Double> gaps = runs.stream().flatMap(taken -> taken.gapsMs().stream()).toList();
    Map<String, Double> kept = new LinkedHashMap<>();
    Stream.concat(USUAL_PERCENTILES.stream(), bands.stream().map(Band::percentile))
        .forEach(
            percentile ->
                kept.put(Numbers.plain(percentile), Samples.percentile(gaps, percentile)));
    return Series.summarized(cell(Metric.ITL_MS), gaps.size(), kept).withCaveat(caveat());
  }

  private @Nullable String caveat() {
    return runs.stream()
        .map(TimedRuns.Taken::caveat)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private Cell cell(Metric metric) {
    return new Cell(metric, context, 1);
  }
}
