package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One line of comparison-pairs.jsonl: one cell in one pair of starts.
 *
 * @param start from 1
 * @param logRatios for each pair of samples, ln(cost under test / cost of the reference)
 */
public record PairRow(int schemaVersion, Cell cell, int start, List<Double> logRatios) {
  public static final String FILE_NAME = "comparison-pairs.jsonl";

  public static List<PairRow> of(ComparisonResult result) {
    List<PairRow> rows = new ArrayList<>();
    for (ComparedCell cell : result.cells()) {
      int start = 0;
      for (List<Double> logRatios : cell.logRatios()) {
        List<Double> rounded =
            logRatios.stream().map(ratio -> Math.round(ratio * 1e5) / 1e5).toList();
        rows.add(
            new PairRow(
                Cell.schemaVersionOf(Stream.of(cell.standing().cell())),
                cell.standing().cell(),
                ++start,
                rounded));
      }
    }
    return rows;
  }
}
