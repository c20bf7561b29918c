package dev.tokenband.internal.results.receipt;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A receipt keeps the figures that its own test called VOID, as the evidence for that verdict. They
 * must not pass a later gate, become a baseline or be published.
 */
public final class VoidedPoints {
  private VoidedPoints() {}

  /** The receipt's series, with those of each voided context and load withheld. */
  public static List<Series> withhold(TestReceipt receipt) {
    return receipt.series().stream()
        .map(
            series ->
                why(receipt, series.cell())
                    .filter(why -> series.withheld() == null)
                    .map(why -> Series.withheld(series.cell(), why))
                    .orElse(series))
        .toList();
  }

  public static Optional<String> why(TestReceipt receipt, Cell point) {
    return receipt.verdicts().stream()
        .filter(verdict -> verdict.outcome() == Outcome.VOID)
        .filter(verdict -> verdict.fence() != null || isImpossible(verdict.band(), point))
        .findFirst()
        .map(verdict -> "its test ended in " + verdict.firstLine());
  }

  /** Other VOID bands, such as one with too few samples, say nothing against the figures. */
  private static boolean isImpossible(Verdict.@Nullable BandFigures band, Cell point) {
    if (band == null || band.value() == null || !band.cell().with(point.metric()).equals(point)) {
      return false;
    }
    return band.cell().metric().higherIsBetter()
        ? band.ceiling() != null && band.value() > band.ceiling()
        : band.floor() != null && band.value() < band.floor();
  }
}
