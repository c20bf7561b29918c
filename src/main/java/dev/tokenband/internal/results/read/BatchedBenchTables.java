package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables of llama-batched-bench and llama-sweep-bench, under the keys of their JSON Lines. */
final class BatchedBenchTables {
  private static final String RATE_COLUMN = "s_tg t/s";
  private static final Map<String, String> JSON_KEYS =
      Map.ofEntries(
          Map.entry("pp", "pp"),
          Map.entry("tg", "tg"),
          Map.entry("b", "pl"),
          Map.entry("n_kv", "n_kv"),
          Map.entry("s_pp t/s", "speed_pp"),
          Map.entry("t_tg s", "t_tg"),
          Map.entry(RATE_COLUMN, "speed_tg"));
  private static final Pattern SETTING = Pattern.compile("\\b(\\w{1,40}+) = (-?\\w{1,40})");
  private static final Pattern TITLE = Pattern.compile("#{1,6} +(.{1,200})");

  private final List<SourceRecord> rows = new ArrayList<>();
  private ObjectNode settings = Json.object();
  private List<String> header = List.of();
  private int tables;

  private BatchedBenchTables() {}

  /** Empty where the text has no such table. */
  static List<SourceRecord> in(String text) {
    BatchedBenchTables tables = new BatchedBenchTables();
    if (text.contains("S_TG") || text.contains("s_tg")) {
      SavedText.forEachShortLine(text, tables::read);
    }
    return tables.rows;
  }

  private void read(String line, int number) {
    List<String> cells = TableCells.of(line);
    List<String> names = TableCells.inLowerCase(cells);
    Matcher title = TITLE.matcher(line);
    if (names.contains(RATE_COLUMN)) {
      header = names;
      // A table does not name its model or build, so two tables are never taken for repeats.
      settings.put("table", ++tables);
    } else if (title.matches()) {
      settings = Json.object().put("title", title.group(1).strip()).put("table", tables);
    } else if (line.contains("n_kv_max = ")) {
      SETTING.matcher(line).results().forEach(m -> settings.put(m.group(1), m.group(2)));
    } else if (cells.size() > 1 && !header.isEmpty() && cells.get(0).matches("\\d[\\d,. ']*")) {
      ObjectNode row = settings.deepCopy().setAll(TableCells.row(header, cells, JSON_KEYS, number));
      rows.add(new SourceRecord(row, "line " + number));
      FileLimits.requireRows(rows.size());
    } else if (cells.size() > 1
        && line.strip().startsWith("|")
        && cells.stream().allMatch(cell -> cell.matches(".*[A-Za-z].*"))) {
      header = List.of(); // another tool's table
    }
  }
}
