package dev.tokenband.internal.core.judge;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;

/** What a comparison found about one cell, in the terms of verdicts and receipts. */
public record ComparedCell(Standing standing) {

  public double candidate() {
    return standing.candidate();
  }

  public double reference() {
    return standing.reference();
  }

  public List<List<Double>> logRatios() {
    return standing.logRatios();
  }

  public int pairs() {
    return logRatios().stream().mapToInt(List::size).sum();
  }

  /** Positive where the candidate is worse. */
  public double logRatio() {
    return PairedCosts.logRatio(standing.cell().metric(), candidate(), reference());
  }

  /** One side's figure as text. One that was raised to its noise floor is only a bound. */
  public String shown(double figure) {
    return MetricTraits.of(standing.cell().metric()).qualifier(figure) + Numbers.fixed(figure, 2);
  }

  public String subject() {
    return describe(standing.cell());
  }

  /** For where its part is named anyway. */
  public String figure() {
    return describe(standing.cell().in(null));
  }

  private String describe(Cell cell) {
    Question question = standing.question();
    return question.asksForMean() ? cell.describe() : cell.describe(question.percentile());
  }

  public Outcome outcome() {
    return switch (standing.finding()) {
      case SLOWER -> Outcome.REGRESSION;
      case FASTER, LEVEL -> Outcome.PASS;
      case UNDECIDED -> Outcome.VOID;
    };
  }

  /** Empty while there are too few starts for an interval. */
  public Optional<Comparison.Change> change() {
    Question question = standing.question();
    return Optional.ofNullable(standing.estimate())
        .map(
            estimate ->
                new Comparison.Change(
                    standing.cell(),
                    outcome(),
                    estimate.slowdown(),
                    estimate.low(),
                    estimate.high(),
                    standing.perStart(),
                    candidate(),
                    reference(),
                    question.asksForMean() ? null : question.percentile(),
                    question.goal() == Question.Goal.FASTER_BY ? question.size() : null,
                    estimate.atMost(),
                    standing.cell().part(),
                    question.goal() == Question.Goal.FASTER_BY ? null : question.size(),
                    standing.requests(),
                    standing.slowStarts(),
                    standing.byStart()));
  }
}
