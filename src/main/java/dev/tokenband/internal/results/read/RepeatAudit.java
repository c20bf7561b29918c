package dev.tokenband.internal.results.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What only shows across rows: repeats that disagree, and memory that jumps or nears its limit. */
final class RepeatAudit {
  private static final double NEAR_LIMIT = 0.95;

  /** Smaller changes in memory are noise from the desktop or the allocator. */
  private static final double MEMORY_SLACK_MIB = 256;

  private static final List<Metric> RATES =
      List.of(Metric.DECODE, Metric.AGGREGATE_DECODE, Metric.PREFILL);
  private static final List<Metric> MEMORY = List.of(Metric.PEAK_VRAM_MIB, Metric.PEAK_RSS_MIB);

  private RepeatAudit() {}

  static List<String> findings(List<ParsedRow> entries) {
    Collection<List<ParsedRow>> repeats =
        entries.stream()
            .collect(groupingBy(ParsedRow::likeness, LinkedHashMap::new, toList()))
            .values();
    List<String> findings = new ArrayList<>();
    for (List<ParsedRow> rows : repeats) {
      if (rows.size() > 1) {
        RATES.stream()
            .flatMap(metric -> disagreement(rows, metric).stream())
            .findFirst()
            .ifPresent(findings::add);
        MEMORY.forEach(metric -> jump(rows, metric).ifPresent(findings::add));
      }
    }
    nearLimit(entries).ifPresent(findings::add);
    return findings;
  }

  private static Optional<String> disagreement(List<ParsedRow> repeats, Metric metric) {
    List<ParsedRow> rows = having(repeats, metric);
    List<Double> rates = values(rows, metric);
    if (rows.size() < 2 || ResultPhrases.spread(rates) <= ResultAudit.DISAGREEMENT) {
      return Optional.empty();
    }
    List<Double> vram = values(rows, Metric.PEAK_VRAM_MIB);
    return Optional.of(
        "%s: the same settings give %s of %s, %s apart%s"
            .formatted(
                ResultPhrases.rows(rows),
                metric.label(),
                ResultPhrases.figures(metric, rates),
                Numbers.percent(ResultPhrases.spread(rates), 0),
                vram.size() == rows.size()
                    ? ", at " + ResultPhrases.figures(Metric.PEAK_VRAM_MIB, vram) + " of VRAM"
                    : ""));
  }

  private static Optional<String> jump(List<ParsedRow> repeats, Metric metric) {
    List<ParsedRow> rows = having(repeats, metric);
    for (int i = 1; i < rows.size(); i++) {
      List<ParsedRow> pair = rows.subList(i - 1, i + 1);
      List<Double> mib = values(pair, metric);
      if (ResultPhrases.spread(mib) > ResultAudit.DISAGREEMENT
          && Math.abs(mib.get(1) - mib.get(0)) > MEMORY_SLACK_MIB) {
        return Optional.of(
            ("%s: %s jumps from %s to %s MiB with the same settings. The machine changed in"
                    + " between, so the rows before and after cannot be compared")
                .formatted(
                    ResultPhrases.rows(pair),
                    metric.label(),
                    ResultPhrases.figure(metric, mib.get(0)),
                    ResultPhrases.figure(metric, mib.get(1))));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> nearLimit(List<ParsedRow> entries) {
    List<ParsedRow> rows = entries.stream().filter(row -> share(row) >= NEAR_LIMIT).toList();
    return rows.stream()
        .max(Comparator.comparingDouble(RepeatAudit::share))
        .map(
            fullest ->
                ("%s: VRAM is at least %s full (up to %s of %s MiB), where a driver may move"
                        + " data to system memory")
                    .formatted(
                        ResultPhrases.rows(rows),
                        Numbers.percent(NEAR_LIMIT, 0),
                        Numbers.fixed(requireNonNull(fullest.value(Metric.PEAK_VRAM_MIB)), 0),
                        Numbers.fixed(requireNonNull(fullest.vramTotalMib), 0)));
  }

  private static double share(ParsedRow row) {
    Double used = row.value(Metric.PEAK_VRAM_MIB);
    return used == null || row.vramTotalMib == null ? 0 : used / row.vramTotalMib;
  }

  /** Leaves out rows that are already rejected, since their disagreement would be no news. */
  private static List<ParsedRow> having(List<ParsedRow> rows, Metric metric) {
    return rows.stream()
        .filter(row -> row.figures.containsKey(metric) && !row.unfit.containsKey(metric))
        .toList();
  }

  private static List<Double> values(List<ParsedRow> rows, Metric metric) {
    return rows.stream().flatMap(row -> Stream.ofNullable(row.value(metric))).toList();
  }
}
