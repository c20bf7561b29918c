package dev.tokenband.internal.core.judge;

import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.PairedEvidence;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Words the findings of a paired comparison. */
public final class ComparisonJudge {
  public static final String INTERLEAVED = "interleaved";
  public static final String ALTERNATING = "alternating starts";

  /** The evidence on one cell, and the pairs of bursts behind it. */
  public record Sampled(PairedEvidence.Standing standing, int pairs) {}

  private final Comparison comparison;

  private ComparisonJudge(Comparison comparison) {
    this.comparison = comparison;
  }

  public static Outcome outcome(Finding finding) {
    return switch (finding) {
      case SLOWER -> Outcome.REGRESSION;
      case FASTER, LEVEL -> Outcome.PASS;
      case UNDECIDED -> Outcome.VOID;
    };
  }

  /**
   * One verdict a cell. A regression ends the sampling, so the cells that were still open then are
   * listed below it, and are not VOID.
   *
   * @param secondsPerStart what one more pair of starts would take
   */
  public static List<Verdict> judge(
      Comparison comparison, List<Sampled> cells, double secondsPerStart) {
    ComparisonJudge judge = new ComparisonJudge(comparison);
    boolean regressed =
        cells.stream().anyMatch(cell -> cell.standing().finding() == Finding.SLOWER);
    List<Verdict> verdicts = new ArrayList<>();
    for (Sampled cell : cells) {
      Finding finding = cell.standing().finding();
      if (finding == Finding.SLOWER) {
        verdicts.add(judge.verdict(cell, judge.change(cell)).followedBy(judge.reasons(cells)));
      } else if (finding != Finding.UNDECIDED) {
        verdicts.add(judge.pass(cell));
      } else if (!regressed) {
        verdicts.add(judge.undecided(cell, secondsPerStart));
      }
    }
    return verdicts;
  }

  private Verdict verdict(Sampled cell, String detail) {
    return Verdict.of(
        outcome(cell.standing().finding()), cell.standing().cell().describe(), detail);
  }

  private Verdict pass(Sampled cell) {
    Verdict pass = verdict(cell, change(cell));
    Optional<String> warning =
        comparison.differences().isEmpty()
            ? Optional.of(
                "Both sides of the comparison are identical: the same build, model and flags.")
            : differentOutput();
    return warning.map(pass::warnedBy).orElse(pass);
  }

  private Verdict undecided(Sampled cell, double secondsPerStart) {
    PairedEvidence.Standing standing = cell.standing();
    double seconds = Math.ceil(comparison.seconds() + standing.moreStarts() * secondsPerStart);
    String detail =
        "undecided after "
            + Numbers.duration(comparison.seconds())
            + ": "
            + change(cell)
            + "; deciding would take "
            + (standing.estimate() == null ? "at least " : "about ")
            + Numbers.duration(seconds);
    return verdict(cell, detail)
        .followedBy(
            List.of(
                "Raise budgetSeconds above "
                    + Numbers.fixed(seconds, 0)
                    + ", raise detect from "
                    + Numbers.plain(comparison.detect())
                    + ", or use a quieter machine."));
  }

  private String change(Sampled cell) {
    Estimate estimate = cell.standing().estimate();
    int starts = cell.standing().perStart().size();
    if (estimate == null) {
      return "no interval against "
          + comparison.against()
          + " from "
          + starts
          + " of at least "
          + PairedEvidence.FEWEST_STARTS
          + " starts";
    }
    return directed(estimate.slowdown())
        + " than "
        + comparison.against()
        + " (99% interval "
        + interval(estimate)
        + "; "
        + starts
        + (comparison.mode().equals(ALTERNATING) ? " alternating starts, " : " starts, ")
        + cell.pairs()
        + " pairs)";
  }

  private String interval(Estimate estimate) {
    if (estimate.low() < 0 && estimate.high() > 0) {
      return directed(estimate.low()) + " to " + directed(estimate.high());
    }
    double near = Math.min(Math.abs(estimate.low()), Math.abs(estimate.high()));
    double far = Math.max(Math.abs(estimate.low()), Math.abs(estimate.high()));
    return Numbers.fixed(100 * near, decimals()) + "-" + Numbers.percent(far, decimals());
  }

  private String directed(double slowdown) {
    return Numbers.percent(Math.abs(slowdown), decimals()) + (slowdown < 0 ? " faster" : " slower");
  }

  private int decimals() {
    return comparison.detect() < 0.02 ? 2 : 1;
  }

  private List<String> reasons(List<Sampled> cells) {
    List<String> lines = new ArrayList<>();
    if (comparison.differences().isEmpty()) {
      lines.add("Nothing that Tokenband can see differs between the two set-ups.");
    } else {
      lines.add("What differed (reference -> under test), likeliest cause first:");
      comparison.differences().forEach(difference -> lines.add("  " + difference));
    }
    differentOutput().ifPresent(lines::add);
    for (Sampled cell : cells) {
      if (cell.standing().finding() == Finding.UNDECIDED) {
        lines.add("Left undecided, " + cell.standing().cell().describe() + ": " + change(cell));
      }
    }
    return lines;
  }

  private Optional<String> differentOutput() {
    return Optional.ofNullable(comparison.firstDifferentToken())
        .map(
            token ->
                "Greedy output differs from that of "
                    + comparison.against()
                    + " at token "
                    + token
                    + ".");
  }
}
