package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.result.SweepRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** The rows of a sweep by stage, each against the value that the sweep started from. */
final class SweepChart {
  private static final int MOST_ROWS = 500;

  /** Smaller divergences are drawn as 0. */
  private static final int LEAST_POWER = -4;

  private SweepChart() {}

  static BarChart of(SweepRecord sweep) {
    List<SweepRecord.Row> shown = sweep.rows().stream().limit(MOST_ROWS).toList();
    AxisScale scale =
        AxisScale.covering(
            shown.stream()
                .flatMap(
                    row -> Stream.concat(Stream.ofNullable(row.value()), row.samples().stream()))
                .mapToDouble(value -> value));
    Optional<Double> start =
        shown.stream()
            .filter(row -> row.role().equals("start"))
            .findFirst()
            .map(SweepRecord.Row::value);
    List<BarChart.Row> rows = new ArrayList<>();
    String group = "";
    for (SweepRecord.Row row : shown) {
      String tone = tone(row, sweep);
      boolean control = row.role().equals("control");
      SvgDrawing drawing =
          BarChart.bar(scale, tone + (control ? " hollow" : ""), row.value(), row.samples());
      start.ifPresent(value -> drawing.vertical("event", scale.at(value), "the start"));
      rows.add(
          new BarChart.Row(
              group(row).equals(group) ? "" : group(row),
              row.row(),
              (control && !row.label().startsWith("control") ? "control: " : "") + row.label(),
              tone,
              drawing,
              FigureText.number(row.value()),
              isVoid(row, sweep) ? "void" : row.status(),
              note(row)));
      group = group(row);
    }
    return new BarChart(
        "sweep of " + sweep.metric().label() + " in " + sweep.metric().unit(),
        caption(sweep, start.isPresent()),
        rows,
        BarChart.axis(scale, AxisScale::label));
  }

  /** What each candidate's speed costs in answers. Empty where none costs anything. */
  static Optional<LineChart.Figure> againstDivergence(SweepRecord sweep) {
    List<SweepRecord.Row> shown =
        sweep.rows().stream()
            .filter(
                row ->
                    row.role().equals("start")
                        || (row.role().equals("candidate") && row.answers() != null))
            .filter(row -> row.value() != null && !isVoid(row, sweep))
            .limit(MOST_ROWS)
            .toList();
    if (shown.stream().allMatch(row -> powerOfTen(row) == LEAST_POWER)) {
      return Optional.empty();
    }
    int highest =
        (int) Math.ceil(shown.stream().mapToDouble(SweepChart::powerOfTen).max().orElseThrow());
    LineChart chart =
        new LineChart(
            sweep.metric().label() + " by divergence of the answers", sweep.metric().unit());
    DoubleUnaryOperator x = power -> 4 + 92 * AxisScale.share(power, LEAST_POWER, highest);
    for (int power = LEAST_POWER; power <= highest; power++) {
      chart.tick(
          x.applyAsDouble(power),
          power == LEAST_POWER ? "0" : AnswerJudge.number(Math.pow(10, power)));
    }
    for (SweepRecord.Row row : shown) {
      double at = x.applyAsDouble(powerOfTen(row));
      String kind =
          row.answers() == null
              ? "the start"
              : row.answers().beyondRounding() ? "changes the answers" : "rounding only";
      chart.add(
          kind, new LineChart.Point(at, row.value(), "row " + row.row() + ": " + row.label()));
      chart.add(kind, new LineChart.Point(at, null, ""));
    }
    return chart.figure();
  }

  private static double powerOfTen(SweepRecord.Row row) {
    return row.answers() == null
        ? LEAST_POWER
        : Math.max(LEAST_POWER, Math.log10(row.answers().divergence()));
  }

  private static String note(SweepRecord.Row row) {
    return Stream.concat(
            Stream.ofNullable(row.answers())
                .map(cost -> "divergence " + AnswerJudge.number(cost.divergence())),
            Stream.ofNullable(row.note()))
        .collect(joining("; "));
  }

  private static String group(SweepRecord.Row row) {
    if (row.role().equals("confirmation")) {
      return "Confirmation";
    }
    return row.stage() == 0 ? "" : "Stage " + row.stage();
  }

  private static boolean isVoid(SweepRecord.Row row, SweepRecord sweep) {
    return sweep.voidFromRow() != null && row.row() >= sweep.voidFromRow();
  }

  private static String tone(SweepRecord.Row row, SweepRecord sweep) {
    return switch (isVoid(row, sweep) ? "void" : row.status()) {
      case "won" -> "good";
      case "failed", "changed" -> "bad";
      case "ineligible" -> "odd";
      case "void" -> "void";
      default -> "plain";
    };
  }

  private static String caption(SweepRecord sweep, boolean hasStart) {
    List<String> sentences = new ArrayList<>();
    sentences.add(sweep.metric().higherIsBetter() ? "Longer is better." : "Shorter is better.");
    if (hasStart) {
      sentences.add("The dashed line is the start.");
    }
    if (sweep.rows().stream().anyMatch(row -> row.role().equals("control"))) {
      sentences.add("A hollow bar is a control: the incumbent, measured again.");
    }
    if (sweep.rows().stream().anyMatch(row -> row.status().equals("tied"))) {
      sentences.add("A tie rests on paired runs, so its bars may differ by the machine's noise.");
    }
    if (sweep.voidFromRow() != null) {
      sentences.add("The machine changed, so all from row " + sweep.voidFromRow() + " is void.");
    }
    if (sweep.rows().size() > MOST_ROWS) {
      sentences.add("These are the first " + MOST_ROWS + " of " + sweep.rows().size() + " rows.");
    }
    return String.join(" ", sentences);
  }
}
