package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Two result files, figure by figure.
 *
 * @param differences what differed between the set-ups, as "topic: A -> B"
 * @param warnings why the figures may not be like for like
 */
public record SideBySide(List<Line> lines, List<String> differences, List<String> warnings) {

  /** One figure of one row, with that row's remark. */
  public record Side(String label, double value, @Nullable String note) {}

  /** A figure of both files, or of the only one that has it. */
  public record Line(Cell cell, @Nullable Side a, @Nullable Side b) {
    /** B against A, as a fraction. */
    public OptionalDouble change() {
      return a == null || b == null || a.value() == 0
          ? OptionalDouble.empty()
          : OptionalDouble.of(b.value() / a.value() - 1);
    }
  }

  public static SideBySide of(ResultFile a, ResultFile b) {
    Map<Cell, List<Side>> inA = figures(a);
    Map<Cell, List<Side>> inB = figures(b);
    Set<Cell> cells = new LinkedHashSet<>(inA.keySet());
    cells.addAll(inB.keySet());
    List<Line> lines = new ArrayList<>();
    for (Cell cell : cells) {
      lines.addAll(
          pair(cell, inA.getOrDefault(cell, List.of()), inB.getOrDefault(cell, List.of())));
    }
    List<String> warnings = new ArrayList<>(FileDifferences.unlike(a, b));
    if (lines.stream().noneMatch(line -> line.change().isPresent())) {
      warnings.add(
          Collections.disjoint(inA.keySet(), inB.keySet())
              ? "The files have no figure in common: no metric, context and streams match."
              : "No row faces one of the same label. Select one set-up on each side, with --only-a and --only-b.");
    }
    warnings.addAll(doubts("A", a));
    warnings.addAll(doubts("B", b));
    return new SideBySide(lines, FileDifferences.between(a, b), warnings);
  }

  private static List<String> doubts(String name, ResultFile file) {
    List<String> doubts = new ArrayList<>(file.warnings());
    List<String> withheld =
        file.series().stream()
            .filter(
                series ->
                    series.withheld() != null && !ResultPhrases.isMemory(series.cell().metric()))
            .map(series -> series.cell().describe())
            .toList();
    if (!withheld.isEmpty()) {
      doubts.add("No single sound figure for " + ResultPhrases.list(withheld) + ".");
    }
    return doubts.stream().map(doubt -> name + ": " + doubt).toList();
  }

  private static Map<Cell, List<Side>> figures(ResultFile file) {
    Map<Cell, List<Side>> figures = new LinkedHashMap<>();
    for (ResultFile.Row row : file.rows()) {
      int context = Objects.requireNonNullElse(row.contextTokens(), 0);
      int streams = Objects.requireNonNullElse(row.concurrency(), 0);
      for (Map.Entry<Metric, Double> figure : row.figures().entrySet()) {
        Metric metric = figure.getKey();
        // The sum over one stream would only repeat its decode rate.
        if (metric != Metric.AGGREGATE_DECODE || streams != 1) {
          figures
              .computeIfAbsent(new Cell(metric, context, streams), cell -> new ArrayList<>())
              .add(new Side(row.label(), figure.getValue(), row.note()));
        }
      }
    }
    return figures;
  }

  /** Where a file has several rows for a cell, only rows with the same label face each other. */
  private static List<Line> pair(Cell cell, List<Side> inA, List<Side> inB) {
    if (inA.size() == 1 && inB.size() == 1) {
      return List.of(new Line(cell, inA.get(0), inB.get(0)));
    }
    Map<String, Deque<Side>> waiting = new LinkedHashMap<>();
    inB.forEach(b -> waiting.computeIfAbsent(b.label(), label -> new ArrayDeque<>()).add(b));
    List<Line> lines = new ArrayList<>();
    for (Side a : inA) {
      Deque<Side> alike = waiting.get(a.label());
      lines.add(new Line(cell, a, alike == null ? null : alike.poll()));
    }
    waiting.values().forEach(rest -> rest.forEach(b -> lines.add(new Line(cell, null, b))));
    return lines;
  }
}
