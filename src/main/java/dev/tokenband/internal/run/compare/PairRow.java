package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import java.util.ArrayList;
import java.util.List;

/**
 * One line of comparison-pairs.jsonl: one cell in one pair of starts.
 *
 * @param start from 1
 * @param logRatios for each pair of samples, ln(cost under test / cost of the reference)
 */
public record PairRow(int schemaVersion, Cell cell, int start, List<Double> logRatios) {
  public static final String FILE_NAME = "comparison-pairs.jsonl";
  private static final int SCHEMA_VERSION = 2;

  public static List<PairRow> of(ComparisonResult result) {
    List<PairRow> rows = new ArrayList<>();
    for (ComparedCell cell : result.cells()) {
      int start = 0;
      for (List<Double> logRatios : cell.logRatios()) {
        List<Double> rounded =
            logRatios.stream().map(ratio -> Math.round(ratio * 1e5) / 1e5).toList();
        rows.add(new PairRow(SCHEMA_VERSION, cell.standing().cell(), ++start, rounded));
      }
    }
    return rows;
  }
}
