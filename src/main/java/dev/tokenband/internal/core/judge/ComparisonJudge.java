package dev.tokenband.internal.core.judge;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Forecast;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Words the findings of a paired comparison. */
public final class ComparisonJudge {
  private final Comparison comparison;
  private final List<ComparedCell> cells;

  public ComparisonJudge(Comparison comparison, List<ComparedCell> cells) {
    this.comparison = comparison;
    this.cells = cells;
  }

  /**
   * One verdict a cell. A regression ends the sampling, so the cells that were still open then are
   * listed below it, and are not VOID.
   *
   * @param secondsPerStart what one more round of starts would take
   */
  public static List<Verdict> judge(
      Comparison comparison, List<ComparedCell> cells, double secondsPerStart) {
    ComparisonJudge judge = new ComparisonJudge(comparison, cells);
    List<Verdict> verdicts = new ArrayList<>();
    judge.with(Outcome.PASS).forEach(cell -> verdicts.add(judge.pass(cell)));
    List<ComparedCell> slower = judge.failures();
    List<ComparedCell> missed = slower.isEmpty() ? judge.with(Outcome.VOID) : slower;
    for (ComparedCell cell : missed) {
      String prefix =
          slower.isEmpty()
              ? "undecided after " + Numbers.duration(comparison.seconds()) + ": "
              : "";
      Verdict miss = Verdict.of(cell.outcome(), cell.subject(), prefix + judge.change(cell));
      verdicts.add(slower.isEmpty() ? miss : miss.worseBy(cell.logRatio()));
    }
    if (!missed.isEmpty()) {
      // What holds for all misses is said once, below the last of them.
      Verdict last = verdicts.remove(verdicts.size() - 1);
      verdicts.add(
          last.followedBy(slower.isEmpty() ? judge.advice(secondsPerStart) : judge.reasons()));
    }
    return verdicts;
  }

  /** A guard that failed beside a figure that was asked about is only listed below that. */
  private List<ComparedCell> failures() {
    List<ComparedCell> slower = with(Outcome.REGRESSION);
    return slower.stream().filter(cell -> !isGuard(cell) || isGuard(slower.get(0))).toList();
  }

  private static boolean isGuard(ComparedCell cell) {
    return cell.standing().question().cover() == Question.Cover.GUARD;
  }

  /** The worst first, and guards last. */
  public List<ComparedCell> with(Outcome outcome) {
    return cells.stream()
        .filter(cell -> cell.outcome() == outcome)
        .sorted(
            Comparator.comparing(ComparisonJudge::isGuard)
                .thenComparingDouble(cell -> -cell.logRatio()))
        .toList();
  }

  private Verdict pass(ComparedCell cell) {
    Verdict pass = Verdict.of(Outcome.PASS, cell.subject(), change(cell));
    return comparison.differences().isEmpty()
        ? pass.warnedBy(
            "Both sides of the comparison are identical: the same build, model and flags.")
        : pass;
  }

  /** How to get a verdict on the undecided cells. */
  public List<String> advice(double secondsPerStart) {
    int more = Forecast.moreStarts(cells.stream().map(cell -> cell.standing().forecast()).toList());
    double seconds = Math.ceil(comparison.seconds() + more * secondsPerStart);
    boolean provesGain = with(Outcome.VOID).stream().allMatch(ComparisonJudge::provesGain);
    return List.of(
        "Deciding would take %s, about %s. Raise budgetSeconds above %s, %s, or use a quieter machine."
            .formatted(
                more == 1 ? "one more round of starts" : more + " more rounds of starts",
                Numbers.duration(more * secondsPerStart),
                Numbers.fixed(seconds, 0),
                provesGain
                    ? "ask for a smaller gain"
                    : "raise detect from " + Numbers.plain(comparison.detect())));
  }

  private static boolean provesGain(ComparedCell cell) {
    return cell.standing().question().goal() == Question.Goal.FASTER_BY;
  }

  /** Both figures, the change and its interval. */
  public String change(ComparedCell cell) {
    Estimate estimate = cell.standing().estimate();
    int starts = cell.standing().perStart().size();
    if (estimate == null) {
      return "no interval against "
          + comparison.against()
          + " from only "
          + Numbers.count(starts, "round")
          + " of starts";
    }
    return "%s against %s %s, %s than %s%s (%s; %s)"
        .formatted(
            cell.shown(cell.candidate()),
            cell.shown(cell.reference()),
            unit(cell),
            directed(cell, estimate.slowdown()),
            comparison.against(),
            provesGain(cell)
                ? ", expected at least " + directed(cell, -cell.standing().question().size())
                : "",
            cell.outcome() == Outcome.PASS
                ? (provesGain(cell) ? "99%" : "95%")
                    + " bound "
                    + directed(cell, estimate.atMost())
                    + (provesGain(cell)
                        ? ""
                        : ", limit " + ChangeText.limit(cell.standing().question().size()))
                : "99% interval "
                    + directed(cell, estimate.low())
                    + " to "
                    + directed(cell, estimate.high()),
            cell.outcome() == Outcome.PASS
                ? starts(cell)
                    + ", "
                    + Numbers.count(cell.standing().requests(), "request")
                    + "; "
                    + cover(cell)
                : starts(cell) + ", " + cell.pairs() + " pairs");
  }

  private String starts(ComparedCell cell) {
    String noun =
        comparison.mode().equals(Comparison.ALTERNATING) ? Comparison.ALTERNATING : "starts";
    return cell.standing().perStart().size()
        + " "
        + (cell.standing().slowStarts() == null ? "rounds" : noun);
  }

  /** What a pass says about starts that it did not see. */
  public static String cover(ComparedCell cell) {
    Double share = cell.standing().slowStarts();
    return share == null
        ? "never restarted, so it holds for this one start alone"
        : "rules out slowness in " + (int) Math.ceil(100 * share) + "% of starts or more";
  }

  private static String unit(ComparedCell cell) {
    Metric metric = cell.standing().cell().metric();
    double floor = MetricTraits.of(metric).floor();
    return metric.unit()
        + (floor > 0 ? " (each counted as at least " + Numbers.plain(floor) + ")" : "");
  }

  private String directed(ComparedCell cell, double slowdown) {
    return ChangeText.of(
        cell.standing().cell().metric(), slowdown, comparison.detect() < 0.02 ? 2 : 1);
  }

  private List<String> reasons() {
    List<String> lines = new ArrayList<>(differences());
    with(Outcome.REGRESSION).stream()
        .filter(cell -> !failures().contains(cell))
        .forEach(cell -> lines.add("Also slower, " + cell.subject() + ": " + change(cell)));
    with(Outcome.VOID)
        .forEach(cell -> lines.add("Left undecided, " + cell.subject() + ": " + change(cell)));
    return lines;
  }

  /** What differed between the set-ups. */
  public List<String> differences() {
    List<String> lines = new ArrayList<>();
    if (comparison.differences().isEmpty()) {
      lines.add("Nothing that Tokenband can see differs between the two set-ups.");
    } else {
      lines.add("What differed (reference -> under test), likeliest cause first:");
      comparison.differences().forEach(difference -> lines.add("  " + difference));
    }
    return lines;
  }
}
