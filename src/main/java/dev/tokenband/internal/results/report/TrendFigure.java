package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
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
      List<TrendFigure> judged =
          Stream.concat(
                  run.verdicts().stream()
                      .flatMap(verdict -> Stream.ofNullable(verdict.band()))
                      .map(band -> new TrendFigure(band.cell(), band.percentile(), false)),
                  Stream.concat(
                      run.verdicts().stream()
                          .flatMap(verdict -> Stream.ofNullable(verdict.slo()))
                          .map(slo -> new TrendFigure(slo.cell(), 50.0, false)),
                      run.changes().stream()
                          .map(
                              change -> new TrendFigure(change.cell(), change.percentile(), true))))
              .toList();
      Stream<TrendFigure> decode =
          run.soundSeries().stream()
              .map(Series::cell)
              .filter(cell -> cell.metric() == Metric.DECODE)
              .map(cell -> new TrendFigure(cell, 50.0, false));
      List<TrendFigure> figures =
          (judged.isEmpty() ? decode : judged.stream())
              .distinct()
              .filter(figure -> figure.in(run) != null)
              .toList();
      if (!figures.isEmpty()) {
        return figures;
      }
    }
    return List.of();
  }

  String name() {
    boolean usual = percentile == null || (percentile == 50 && !relative);
    return (usual ? "" : "p" + Numbers.plain(requireNonNull(percentile)) + " ") + cell.describe();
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
        .filter(band -> equals(new TrendFigure(band.cell(), band.percentile(), false)))
        .findFirst();
  }

  private Optional<Double> compared(ReportedTest run) {
    return run.changes().stream()
        .filter(change -> equals(new TrendFigure(change.cell(), change.percentile(), true)))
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
