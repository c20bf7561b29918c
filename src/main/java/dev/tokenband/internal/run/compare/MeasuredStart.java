package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.StartFigures;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One start of one server, with all that it gave.
 *
 * @param mode how it shared the machine with the other side: one of the constants of {@link
 *     Comparison}
 * @param loadSeconds 0 for an attached server
 * @param answers how the two sides' answers compared, once this start had given its own
 */
public record MeasuredStart(
    Side side,
    String mode,
    double loadSeconds,
    Setup setup,
    List<InCell> cells,
    @Nullable AnswerRecord answers) {

  public MeasuredStart(
      Side side, String mode, double loadSeconds, Setup setup, List<InCell> cells) {
    this(side, mode, loadSeconds, setup, cells, null);
  }

  MeasuredStart with(@Nullable AnswerRecord found) {
    return new MeasuredStart(side, mode, loadSeconds, setup, cells, found);
  }

  /** One cell's figures, and the time that each of its samples took. */
  public record InCell(Cell cell, StartFigures figures, double sampleSeconds) {}

  boolean together() {
    return !mode.equals(Comparison.ALTERNATING);
  }

  Optional<InCell> in(Cell cell) {
    return cells.stream().filter(each -> each.cell.equals(cell)).findFirst();
  }

  /** The same start, to stand for the reference of a later comparison. */
  MeasuredStart asReference() {
    return new MeasuredStart(Side.REFERENCE, mode, loadSeconds, setup, cells);
  }
}
