package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A figure that a trend follows.
 *
 * @param percentile null for the mean, which only comparisons use
 * @param relative whether it is a comparison's figure, in percent of the reference's
 */
record TrendFigure(Cell cell, @Nullable Double percentile, boolean relative) {
  /** What the latest sound run judged, the worst first; or else its decode rates. */
  static List<TrendFigure> of(List<ReportedTest> runs) {
    for (int i = runs.size() - 1; i >= 0; i--) {
      ReportedTest run = runs.get(i);
      List<TrendFigure> figures =
          candidates(run).stream().distinct().filter(figure -> figure.in(run) != null).toList();
      if (!figures.isEmpty()) {
        return figures;
      }
    }
    return List.of();
  }

  private static List<TrendFigure> candidates(ReportedTest run) {
    List<TrendFigure> judged = new ArrayList<>();
    run.verdicts().stream()
        .flatMap(verdict -> Stream.ofNullable(verdict.band()))
        .forEach(band -> judged.add(ofBand(band)));
    run.verdicts().stream()
        .flatMap(verdict -> Stream.ofNullable(verdict.slo()))
        .forEach(slo -> judged.add(median(slo.cell())));
    run.changes().forEach(change -> judged.add(ofChange(change)));
    return judged.isEmpty()
        ? run.soundSeries().stream()
            .map(Series::cell)
            .filter(cell -> cell.metric() == Metric.DECODE)
            .map(TrendFigure::median)
            .toList()
        : judged;
  }

  private static TrendFigure median(Cell cell) {
    return new TrendFigure(cell, 50.0, false);
  }

  private static TrendFigure ofBand(Verdict.BandFigures band) {
    return new TrendFigure(band.cell(), band.percentile(), false);
  }

  private static TrendFigure ofChange(Comparison.Change change) {
    return new TrendFigure(change.cell(), change.percentile(), true);
  }

  String name() {
    boolean usual = percentile == null || (percentile == 50 && !relative);
    return usual ? cell.describe() : cell.describe(requireNonNull(percentile));
  }

  String unit() {
    return relative ? "% of the reference" : cell.metric().unit();
  }

  /** Null where the run lacks it, or is in doubt. */
  @Nullable Double in(ReportedTest run) {
    return run.inDoubt()
        ? null
        : (relative ? compared(run) : measured(run)).filter(Double::isFinite).orElse(null);
  }

  Optional<Verdict.BandFigures> band(ReportedTest run) {
    return run.receipt().verdicts().stream()
        .flatMap(verdict -> Stream.ofNullable(verdict.band()))
        .filter(band -> equals(ofBand(band)))
        .findFirst();
  }

  private Optional<Double> compared(ReportedTest run) {
    return run.changes().stream()
        .filter(change -> equals(ofChange(change)))
        .findFirst()
        .map(change -> 100 * (1 + (cell.metric().higherIsBetter() ? -1 : 1) * change.slowdown()));
  }

  /** The series also cover the runs before the band was written. */
  private Optional<Double> measured(ReportedTest run) {
    return band(run)
        .map(Verdict.BandFigures::value)
        .or(
            () ->
                run.receipt().series().stream()
                    .filter(series -> series.cell().equals(cell))
                    .flatMapToDouble(
                        series -> series.percentile(requireNonNull(percentile)).stream())
                    .boxed()
                    .findFirst());
  }
}
