package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.results.write.SweepFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a {@link SweepFile} back. What is judged is its winner. */
final class SweepFileReader {
  private static final Set<String> DISCARDED = Set.of("changed", "void");

  /** What belongs to the whole sweep. Each row repeats these keys. */
  record Whole(
      Metric metric,
      int contextTokens,
      @Nullable Double vramTotal,
      @Nullable String winner,
      @Nullable Double gain,
      @Nullable Double gainLow,
      @Nullable Double gainHigh,
      @Nullable Integer voidFromRow) {}

  private SweepFileReader() {}

  static boolean recognises(SourceRecord row) {
    return row.hasAny("schema_version") && row.hasAny("avg_tps", "role");
  }

  static ParsedFile read(List<SourceRecord> records) {
    List<SweepRecord.Row> rows = new ArrayList<>();
    for (SourceRecord record : records) {
      ReceiptReader.requireVersion(record.node().path("schema_version"), SweepFile.SCHEMA_VERSION);
      rows.add(StrictBinder.bind(record.node(), SweepRecord.Row.class, record.place() + ": "));
    }
    SourceRecord last = records.get(records.size() - 1);
    Whole whole = StrictBinder.bind(last.node(), Whole.class, last.place() + ": ");
    SweepRecord sweep =
        new SweepRecord(
            whole.metric(),
            rows,
            whole.winner(),
            whole.gain(),
            whole.gainLow(),
            whole.gainHigh(),
            whole.voidFromRow());
    ParsedFile parsed = new ParsedFile(FileKind.OWN_SWEEP);
    addRows(parsed, new SweepFile(sweep, whole.contextTokens(), whole.vramTotal()));
    parsed.series = List.of(winner(sweep, new Cell(sweep.metric(), whole.contextTokens(), 1)));
    return parsed;
  }

  static void addRows(ParsedFile parsed, SweepFile file) {
    SweepRecord sweep = file.sweep();
    parsed.sweep = sweep;
    sweep.rows().forEach(row -> parsed.add(entry(row, file)));
    if (sweep.voidFromRow() != null) {
      parsed.distrust("The sweep is VOID from row " + sweep.voidFromRow() + " on.");
    } else if (sweep.winner() == null) {
      parsed.distrust("The sweep has no winner: it has not ended, or no candidate could win.");
    }
  }

  private static ParsedRow entry(SweepRecord.Row row, SweepFile file) {
    Metric metric = file.sweep().metric();
    ParsedRow entry =
        new ParsedRow(
            row.role() + " " + row.label(),
            file.contextTokens() > 0 ? file.contextTokens() : null,
            1);
    entry.set("flags", row.flags());
    if (metric == Metric.DECODE) {
      entry.putSingleStream(row.value(), row.samples().size());
    } else {
      entry.put(metric, row.value(), row.samples().size());
    }
    entry.put(Metric.PEAK_RSS_MIB, row.rssMib(), 0);
    entry.put(Metric.PEAK_VRAM_MIB, row.vramMib(), 0);
    entry.vramTotalMib = file.vramTotalMib();
    String remark = row.status() + (row.note() == null ? "" : ": " + row.note());
    Integer voidFromRow = file.sweep().voidFromRow();
    if (voidFromRow != null && row.row() >= voidFromRow) {
      entry.rejectAll("the sweep was VOID by then");
    } else if (DISCARDED.contains(row.status())) {
      // The sweep noticed this itself, and repeated the rows.
      entry.metrics().forEach(each -> entry.unfit.put(each, remark));
      entry.notes.add(remark);
    } else if (entry.value(metric) == null || row.status().equals("failed")) {
      entry.metrics().forEach(each -> entry.unfit.put(each, remark));
      entry.reject(remark, metric);
    } else if (row.note() != null) {
      entry.notes.add(remark);
    }
    return entry;
  }

  private static Series winner(SweepRecord sweep, Cell cell) {
    if (sweep.voidFromRow() != null) {
      return Series.withheld(cell, "the sweep is VOID from row " + sweep.voidFromRow() + " on");
    }
    // Take the winner's last row. It was measured after the winner was chosen, so luck does not
    // inflate it.
    return sweep.rows().stream()
        .filter(row -> row.flags().equals(sweep.winner()))
        .filter(row -> !row.samples().isEmpty() && !DISCARDED.contains(row.status()))
        .reduce((earlier, later) -> later)
        .map(row -> Series.of(cell, row.samples()).withCaveat("the winner, row " + row.row()))
        .orElseGet(() -> Series.withheld(cell, "the sweep has no winner"));
  }
}
