package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.stats.ChangePoints;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * A step in one figure on one machine.
 *
 * @param last the run before it; {@code first} is the run after it
 * @param before the mean since the step before; {@code after} is the mean up to the next
 * @param where the machine, where there are several
 */
record TrendChange(
    TrendFigure figure,
    ReportedTest last,
    ReportedTest first,
    double before,
    double after,
    String where) {
  /** The steps in the runs of one machine, oldest first. Runs in doubt are left out. */
  static List<TrendChange> in(TrendFigure figure, List<ReportedTest> runs, String where) {
    List<ReportedTest> sound = runs.stream().filter(run -> figure.in(run) != null).toList();
    return ChangePoints.in(
            sound.stream().mapToDouble(run -> requireNonNull(figure.in(run))).toArray())
        .stream()
        .map(
            step ->
                new TrendChange(
                    figure,
                    sound.get(step.index() - 1),
                    sound.get(step.index()),
                    step.before(),
                    step.after(),
                    where))
        .toList();
  }

  /** As a fraction; negative is better. */
  double slowdown() {
    return (figure.cell().metric().higherIsBetter() ? -1 : 1) * (after / before - 1);
  }

  String tone() {
    return slowdown() > 0 ? "bad" : "good";
  }

  String trend() {
    return Trend.idOf(first);
  }

  /** Such as "7.0% slower". */
  String size() {
    return before == 0 ? "more than 0" : ChangeText.of(figure.cell().metric(), slowdown(), 1);
  }

  String sentence() {
    return "%s, %s%s became %s: from %s to %s%s.%s"
        .formatted(
            when(),
            figure.name(),
            where.isEmpty() ? "" : " on " + where,
            size(),
            FigureText.number(before),
            FigureText.number(after),
            (figure.relative() ? "" : " ") + figure.unit(),
            builds());
  }

  /** After nights without a sound run, it may have come on any of them. */
  private String when() {
    boolean nextDay =
        Duration.between(
                    last.started().truncatedTo(ChronoUnit.DAYS),
                    first.started().truncatedTo(ChronoUnit.DAYS))
                .toDays()
            <= 1;
    return nextDay ? "On " + first.day() : "Between " + last.day() + " and " + first.day();
  }

  private String builds() {
    if (last.build().isEmpty() || first.build().isEmpty()) {
      return "";
    }
    if (last.buildIdentity().equals(first.buildIdentity())) {
      return " The build stayed " + first.build() + ".";
    }
    return last.build().equals(first.build())
        ? " Build " + first.build() + " has other contents since."
        : " The build went from " + last.build() + " to " + first.build() + ".";
  }

  /** Between the two runs, the likeliest cause first. */
  List<String> differences() {
    List<String> lines =
        new ArrayList<>(
            SetupDifferences.between(
                SetupDifferences.Side.of(last.receipt()),
                SetupDifferences.Side.of(first.receipt())));
    if (figure.relative()) {
      SetupDifferences.between(reference(last), reference(first))
          .forEach(line -> lines.add("the reference's " + line));
    }
    return lines;
  }

  private static SetupDifferences.Side reference(ReportedTest run) {
    return new SetupDifferences.Side(
        requireNonNull(run.receipt().comparison()).reference(), null, null);
  }

  /** A gain is confirmed by proving that the older set-up is slower. */
  NextCommand check() {
    return slowdown() > 0
        ? NextCommand.of(first, last, figure, slowdown())
        : NextCommand.of(last, first, figure, -slowdown());
  }
}
