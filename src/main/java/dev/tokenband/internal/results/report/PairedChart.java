package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.support.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** All changes of a paired comparison on one axis. Worse lies left, as in a gauge of speed. */
final class PairedChart {
  /** Beyond this change the axis is logarithmic, so that half and double are equally far. */
  private static final double LARGEST_IN_PERCENT = 0.5;

  private final Comparison comparison;
  private final boolean inFactors;
  private final AxisScale scale;

  private PairedChart(Comparison comparison) {
    this.comparison = comparison;
    inFactors =
        comparison.changes().stream()
            .anyMatch(change -> Math.abs(change.slowdown()) > LARGEST_IN_PERCENT);
    // A vast interval, from too few starts, runs off the end of the axis.
    double reach = inFactors ? 1 : 0.25;
    DoubleStream.Builder shown =
        DoubleStream.builder().add(comparison.detect()).add(-comparison.detect());
    for (Comparison.Change change : comparison.changes()) {
      double estimate = gain(change, change.slowdown());
      shown.add(estimate).add(gain(change, limit(change)));
      shown.add(Math.min(gain(change, change.low()), estimate + reach));
      shown.add(Math.max(gain(change, worstCase(change)), estimate - reach));
    }
    scale = AxisScale.covering(shown.build().map(gain -> gain * 1.05));
  }

  static BarChart of(Comparison comparison) {
    return new PairedChart(comparison).chart();
  }

  /** The worst first. */
  static List<Comparison.Change> inOrder(List<Comparison.Change> changes) {
    return changes.stream()
        .sorted(
            Comparator.comparing(Comparison.Change::outcome)
                .thenComparingDouble(change -> -doublings(change, change.slowdown()))
                .reversed())
        .toList();
  }

  /** Such as "41.00 against 44.50 tok/s"; empty in a receipt of 0.1.0. */
  static String figures(Comparison.Change change) {
    return change.candidate() == null || change.reference() == null
        ? ""
        : bound(change, change.candidate())
            + FigureText.number(change.candidate())
            + " against "
            + bound(change, change.reference())
            + FigureText.amount(change.reference(), change.cell().metric());
  }

  private static String bound(Comparison.Change change, double figure) {
    return MetricTraits.of(change.cell().metric()).qualifier(figure);
  }

  static String words(Comparison.Change change, double slowdown) {
    return Double.isFinite(slowdown)
        ? ChangeText.of(change.cell().metric(), slowdown, 1)
        : FigureText.UNKNOWN;
  }

  /** The bound or interval that decided, and the gain that was asked for. */
  static String evidence(Comparison.Change change) {
    String required =
        change.requiredGain() == null
            ? ""
            : "; expected at least " + words(change, -change.requiredGain());
    if (change.outcome() != Outcome.PASS) {
      return words(change, change.low()) + " to " + words(change, change.high()) + required;
    }
    String limit = change.limit() == null ? "" : "; limit " + ChangeText.limit(change.limit());
    return change.atMost() == null
        ? ""
        : "at worst " + words(change, change.atMost()) + required + limit;
  }

  private BarChart chart() {
    boolean gainAsked =
        comparison.changes().stream().anyMatch(change -> change.requiredGain() != null);
    String caption =
        "Shaded: %s. A line is the 99%% interval; that of a pass ends at the bound that decided. %s, %s, %s, %s."
            .formatted(
                gainAsked
                    ? "short of what was expected"
                    : comparison.changes().stream()
                            .anyMatch(change -> limit(change) != comparison.detect())
                        ? "worse by more than each figure's own limit"
                        : "worse by more than the "
                            + AxisScale.label(comparison.detect() * 100)
                            + "% to detect",
                Numbers.count(comparison.starts(), "start"),
                Numbers.count(comparison.pairs(), "pair"),
                comparison.mode(),
                Numbers.duration(comparison.seconds()));
    SvgDrawing axis = BarChart.axis(scale, this::tick);
    axis.text("under start", 0, 0, "← worse");
    axis.text("under end", 100, 0, "better →");
    return new BarChart(
        "change against " + comparison.against(),
        caption,
        inOrder(comparison.changes()).stream().map(this::row).toList(),
        axis);
  }

  private String tick(double gain) {
    if (!inFactors) {
      return AxisScale.label(Math.abs(gain) * 100) + "%";
    }
    return AxisScale.label(Math.round(10 * Math.pow(2, Math.abs(gain))) / 10.0) + "×";
  }

  private BarChart.Row row(Comparison.Change change) {
    String tone = DisplayStatus.of(change.outcome()).tone();
    SvgDrawing drawing = new SvgDrawing();
    drawing.box("limit", 0, 0, at(change, limit(change)), 100, "");
    drawing.vertical("axis", scale.at(0), "");
    for (double start : change.perStart()) {
      drawing.dot("sample", at(change, start), 82, "one start: " + words(change, start));
    }
    if (!Double.isNaN(change.low()) && !Double.isNaN(worstCase(change))) {
      drawing.horizontal(
          "interval " + tone, at(change, worstCase(change)), at(change, change.low()), 45);
      if (gain(change, worstCase(change)) < scale.low()
          || Double.isNaN(gain(change, worstCase(change)))) {
        drawing.text("arrow end " + tone, 0, 45, "◀");
      }
      if (gain(change, change.low()) > scale.high() || Double.isNaN(gain(change, change.low()))) {
        drawing.text("arrow start " + tone, 100, 45, "▶");
      }
    }
    if (Double.isFinite(change.slowdown())) {
      drawing.dot("estimate " + tone, at(change, change.slowdown()), 45, evidence(change));
    }
    String note =
        Stream.of(figures(change), evidence(change))
            .filter(part -> !part.isEmpty())
            .collect(joining("; "));
    return new BarChart.Row(
        "",
        0,
        change.subject(),
        tone,
        drawing,
        words(change, change.slowdown()),
        change.outcome() == Outcome.VOID ? "undecided" : "",
        note);
  }

  private double limit(Comparison.Change change) {
    return change.requiredGain() == null
        ? requireNonNullElse(change.limit(), comparison.detect())
        : -change.requiredGain();
  }

  private static double worstCase(Comparison.Change change) {
    return change.outcome() == Outcome.PASS && change.atMost() != null
        ? change.atMost()
        : change.high();
  }

  private double at(Comparison.Change change, double slowdown) {
    return scale.at(gain(change, slowdown));
  }

  private double gain(Comparison.Change change, double slowdown) {
    return inFactors ? doublings(change, slowdown) : -slowdown;
  }

  private static double doublings(Comparison.Change change, double slowdown) {
    double logGain =
        change.cell().metric().higherIsBetter() ? Math.log1p(-slowdown) : -Math.log1p(slowdown);
    return logGain / Math.log(2);
  }
}
