package dev.tokenband.internal.core.stats;

import java.util.List;

/**
 * How a cell would end after about that many more rounds, if the mean and the noise stay as they
 * are.
 */
public record Forecast(int moreStarts, Finding finding) {
  static final Forecast NONE = new Forecast(0, Finding.UNDECIDED);

  /** For a whole test: the first cell to fail ends it, and a pass waits for the last. */
  public static int moreStarts(List<Forecast> cells) {
    return cells.stream()
        .filter(cell -> cell.finding == Finding.SLOWER)
        .mapToInt(Forecast::moreStarts)
        .min()
        .orElseGet(() -> cells.stream().mapToInt(Forecast::moreStarts).max().orElse(0));
  }
}
