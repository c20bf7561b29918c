package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.CellEvidence;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Regime;
import dev.tokenband.internal.support.Numbers;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the record's rounds into the evidence on each cell. */
final class Scorecard {
  /** A first load may find the disk's cache cold, so the quicker of two counts. */
  private static final int ROUNDS_TO_PRICE_LOADS = 2;

  private final ComparisonSetup setup;
  private final StartRecord record;
  private List<CellEvidence> cells = List.of();
  private @Nullable Regime regime;
  private int roundsRead;

  Scorecard(ComparisonSetup setup, StartRecord record) {
    this.setup = setup;
    this.record = record;
  }

  /**
   * Catches up with the record. {@code loadSeconds} stands in for a side that it has no start of.
   */
  void update(boolean together, double loadSeconds) {
    double roundSeconds =
        loadSeconds(Side.CANDIDATE, loadSeconds) + loadSeconds(Side.REFERENCE, loadSeconds);
    Regime now =
        new Regime(
            Regime.isDear(roundSeconds),
            together,
            !setup.attached().contains(Side.CANDIDATE),
            setup.leastStarts());
    List<Cell> all =
        setup.experiments().stream()
            .flatMap(experiment -> experiment.cells().stream())
            .distinct()
            .toList();
    List<Question> questions = all.stream().map(this::question).toList();
    if (!now.equals(regime)
        || record.rounds() < roundsRead
        || !questions.equals(cells.stream().map(CellEvidence::question).toList())) {
      regime = now;
      roundsRead = 0;
      cells =
          all.stream()
              .map(cell -> new CellEvidence(cell, question(cell), setup.questions().size(), now))
              .toList();
    }
    for (; roundsRead < record.rounds(); roundsRead++) {
      MeasuredStart candidate = record.of(Side.CANDIDATE).get(roundsRead);
      MeasuredStart reference = record.of(Side.REFERENCE).get(roundsRead);
      for (CellEvidence cell : open()) {
        candidate
            .in(cell.cell())
            .ifPresent(
                own ->
                    reference
                        .in(cell.cell())
                        .ifPresent(other -> cell.add(own.figures(), other.figures())));
      }
    }
  }

  /** The reference's first figure sets its size, so that the server under test has no say in it. */
  private Question question(Cell cell) {
    Question asked = setup.question(cell);
    return record.of(Side.REFERENCE).stream()
        .flatMap(start -> start.in(cell).stream())
        .findFirst()
        .map(first -> asked.at(first.figures().figure(cell.metric())))
        .orElse(asked);
  }

  private double loadSeconds(Side side, double otherwise) {
    return setup.attached().contains(side)
        ? 0
        : record.of(side).stream()
            .limit(ROUNDS_TO_PRICE_LOADS)
            .mapToDouble(MeasuredStart::loadSeconds)
            .min()
            .orElse(otherwise);
  }

  boolean loadsAreDear() {
    return requireNonNull(regime).dear();
  }

  /** The cells to measure in the next round. None once any cell is slower. */
  List<CellEvidence> open() {
    return anySlower()
        ? List.of()
        : cells.stream().filter(cell -> cell.finding() == Finding.UNDECIDED).toList();
  }

  private boolean anySlower() {
    return cells.stream().anyMatch(cell -> cell.finding() == Finding.SLOWER);
  }

  /**
   * Throws if answers were cut short by more than the change to catch. A slowdown stands whatever
   * its answers.
   */
  void requireLikeWork() {
    for (CellEvidence cell : cells) {
      boolean mayYetFail = cell.forecast().finding() == Finding.SLOWER;
      if (!anySlower()
          && !mayYetFail
          && cell.hasEstimate()
          && cell.shortening() > cell.question().size()) {
        throw new UnusableSample(
            cell.cell(),
            "its answers are %s shorter than the reference's, so the two did not do the same work. Look for a stop string or a changed template, or judge TTFT_MS and TPOT_MS."
                .formatted(Numbers.percent(cell.shortening(), 0)));
      }
    }
  }

  /** A guard is measured first, but is told last: nobody asked about it. */
  List<ComparedCell> cells() {
    return cells.stream()
        .sorted(Comparator.comparing(cell -> cell.question().cover() == Question.Cover.GUARD))
        .map(cell -> new ComparedCell(cell.standing()))
        .toList();
  }
}
