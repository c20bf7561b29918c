package dev.tokenband.internal.core.judge;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Holds a measured series against a band. Annotations and assertions both end up here. */
public final class BandJudge {
  private static final int MOST_SAMPLES_SHOWN = 9;

  private BandJudge() {}

  /** One verdict for each series that the band covers, and VOID if it covers none. */
  public static List<Verdict> judge(Band band, List<Series> measured) {
    List<Verdict> verdicts =
        measured.stream()
            .filter(series -> covers(band, series))
            .map(series -> judge(band, series))
            .toList();
    if (!verdicts.isEmpty()) {
      return verdicts;
    }
    Cell wanted = cellOf(band);
    return List.of(notMeasured(wanted, measured));
  }

  public static Cell cellOf(Band band) {
    return new Cell(
        band.metric(), band.context(), band.concurrency(), band.rate() == 0 ? null : band.rate());
  }

  public static boolean covers(Band band, Series series) {
    Cell cell = series.cell();
    return band.covers(cell.metric(), cell.context(), cell.concurrency(), cell.rate());
  }

  /**
   * The series of that cell, or a {@link VoidException} if that percentile of it cannot be judged.
   */
  public static Series trusted(Cell cell, double percentile, List<Series> measured) {
    Series series =
        measured.stream()
            .filter(each -> each.cell().answers(cell))
            .findFirst()
            .orElseThrow(() -> new VoidException(notMeasured(cell, measured).message()));
    Misses.raise(doubt(series, percentile).stream().toList());
    return series;
  }

  public static Verdict notMeasured(Cell wanted, List<Series> measured) {
    List<String> others =
        measured.stream()
            .map(Series::cell)
            .filter(cell -> cell.metric() == wanted.metric())
            .map(Cell::describe)
            .toList();
    return Verdict.of(
        Outcome.VOID,
        wanted.describe(),
        others.isEmpty()
            ? "not measured (the run or file has no such figure, or no sensor offers it)"
            : "not measured (there is " + String.join(", ", others) + ")");
  }

  public static Verdict judge(Band band, Series series) {
    Cell cell = series.cell();
    Optional<Verdict> doubt = doubt(series, band.percentile());
    OptionalDouble value = series.percentile(band.percentile());
    Verdict verdict = doubt.orElseGet(() -> zone(band, series, value.orElseThrow()));
    return verdict.with(
        new Verdict.BandFigures(
            cell,
            band.percentile(),
            value.isPresent() ? value.getAsDouble() : null,
            given(band.floor()),
            given(band.min()),
            given(band.max()),
            Double.isNaN(band.ceiling()) ? series.ceiling() : given(band.ceiling())));
  }

  /** VOID where that percentile of the series cannot be trusted, whatever is expected of it. */
  public static Optional<Verdict> doubt(Series series, double percentile) {
    String subject = subject(series.cell(), percentile);
    OptionalDouble value = series.percentile(percentile);
    long needed = Samples.neededFor(percentile);
    Double ceiling = series.ceiling();
    // A window keeps no percentile that it has too few samples for.
    boolean tooFew = series.count() > 0 && series.count() < needed;
    String why = null;
    if (series.withheld() != null) {
      why = series.withheld();
    } else if (!tooFew && (value.isEmpty() || !Double.isFinite(value.getAsDouble()))) {
      why = "no such figure was kept";
    } else if (series.count() < needed) {
      why =
          series.count()
              + " samples are too few for this percentile, which needs "
              + needed
              + ". Raise repeats or windowSeconds";
    } else if (ceiling != null && value.getAsDouble() > ceiling) {
      why =
          figure(value.getAsDouble(), series)
              + " is above the ceiling of "
              + Numbers.fixed(ceiling, 2)
              + " that tokenband.bandwidth allows, so the measurement or that setting is wrong";
    }
    return Optional.ofNullable(why).map(text -> Verdict.of(Outcome.VOID, subject, text));
  }

  private static Verdict zone(Band band, Series series, double value) {
    String subject = subject(series.cell(), band.percentile());
    List<String> notes = new ArrayList<>();
    Outcome outcome = Outcome.PASS;
    if (!band.contains(value)) {
      boolean below = value < band.lowest();
      boolean extreme = below ? value < band.floor() : value > band.ceiling();
      notes.add(
          distance(value, below ? band.lowest() : band.highest()) + (below ? "below" : "above"));
      if (extreme) {
        notes.add(
            below
                ? "under the floor of " + Numbers.plain(band.floor())
                : "above the ceiling of " + Numbers.plain(band.ceiling()));
      }
      if (below == band.metric().higherIsBetter()) {
        outcome = Outcome.REGRESSION;
      } else if (extreme) {
        outcome = Outcome.VOID;
        notes.add("the hardware cannot do that, so the measurement is wrong");
      } else {
        outcome = Outcome.OUTSIDE_BAND;
      }
    }
    notes.addAll(evidence(series, band.percentile(), value));
    String detail =
        figure(value, series)
            + ", expected "
            + band.edges()
            + (notes.isEmpty() ? "" : " (" + String.join("; ", notes) + ")");
    Verdict verdict = Verdict.of(outcome, subject, detail);
    if (outcome != Outcome.OUTSIDE_BAND) {
      return verdict;
    }
    return band.failIfBetter()
        ? verdict.followedBy(
            List.of(
                "Better than expected: find out why, then move the band or set failIfBetter = false."))
        : Verdict.of(Outcome.PASS, subject, detail).warnedBy(verdict.message());
  }

  private static String distance(double value, double edge) {
    double share = Math.abs(value - edge) / edge;
    return Double.isFinite(share) ? Numbers.percent(share, share < 0.0095 ? 2 : 0) + " " : "";
  }

  private static List<String> evidence(Series series, double percentile, double value) {
    List<String> notes = new ArrayList<>();
    List<Double> samples = series.samples().stream().sorted().toList();
    String statistic = percentile == 50 ? "median" : "p" + Numbers.plain(percentile);
    if (samples.size() > 1 && samples.size() <= MOST_SAMPLES_SHOWN) {
      notes.add(
          statistic
              + " of "
              + samples.stream().map(s -> Numbers.fixed(s, 2)).collect(joining(", ")));
    } else if (series.count() > 1) {
      notes.add(statistic + " of " + series.count() + " samples");
    }
    if (series.ceiling() != null) {
      notes.add(Numbers.percent(value / series.ceiling(), 0) + " of the bandwidth ceiling");
    }
    if (series.caveat() != null) {
      notes.add(series.caveat());
    }
    return notes;
  }

  /** Whether the runs lie on both sides of an edge, so that more of them are worth taking. */
  public static boolean straddles(Band band, Series series) {
    DoubleSummaryStatistics range =
        series.samples().stream().mapToDouble(Double::doubleValue).summaryStatistics();
    return (range.getMin() < band.min() && band.min() <= range.getMax())
        || (range.getMin() <= band.max() && band.max() < range.getMax());
  }

  private static String subject(Cell cell, double percentile) {
    return percentile == 50 ? cell.describe() : cell.describe(percentile);
  }

  private static String figure(double value, Series series) {
    return Numbers.fixed(value, 2) + " " + series.cell().metric().unit();
  }

  private static @Nullable Double given(double edge) {
    return Double.isNaN(edge) ? null : edge;
  }
}
