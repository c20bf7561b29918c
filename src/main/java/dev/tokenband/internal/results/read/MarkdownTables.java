package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** llama-bench's tables in a pasted text, as rows under the keys of its JSON. */
final class MarkdownTables {

  /** llama-bench does not escape the pipes in a tensor override, as in blk.(1|2).ffn=CPU. */
  private static final Pattern SPACED_PIPE = Pattern.compile("(?<!\\S)\\|(?!\\S)");

  private static final Pattern TABBED_ROW =
      Pattern.compile(
          "^(?!\\h*+\\|).*?\\t *+(?:test|(?:pp|tg) ?\\d[^\\t|]{0,30}+) *+\\t *+(?:t/s|\\d)");

  private static final Pattern BUILD = Pattern.compile("\\bbuild: (\\w+) \\((\\d+)\\)\\W*$");

  private static final Map<String, String> JSON_KEYS =
      Map.ofEntries(
          Map.entry("model", "model_type"),
          Map.entry("backend", "backends"),
          Map.entry("ngl", "n_gpu_layers"),
          Map.entry("threads", "n_threads"),
          Map.entry("fa", "flash_attn"),
          Map.entry("mmap", "use_mmap"),
          Map.entry("dio", "use_direct_io"),
          Map.entry("sm", "split_mode"),
          Map.entry("ts", "tensor_split"),
          Map.entry("ot", "tensor_buft_overrides"),
          Map.entry("nkvo", "no_kv_offload"),
          Map.entry("dev", "devices"));

  private final List<SourceRecord> rows = new ArrayList<>();
  private final List<ObjectNode> withoutBuild = new ArrayList<>();
  private List<String> header = List.of();
  private boolean sawOtherTool;
  private boolean inBenchyTable;

  private MarkdownTables() {}

  /** Empty where the text has no such table. */
  static List<SourceRecord> in(String text, List<String> warnings) {
    if (!text.contains("|") && !text.contains("\tt/s")) {
      return List.of();
    }
    MarkdownTables tables = new MarkdownTables();
    SavedText.forEachShortLine(text, tables::read);
    if (tables.sawOtherTool && !tables.rows.isEmpty()) {
      warnings.add(
          "Its llama-batched-bench, llama-sweep-bench or llama-benchy tables are left out. Save each tool's tables in a file of their own.");
    }
    return tables.rows;
  }

  /** The column that llama-bench's tables have for a key of its JSON. */
  static String columnOf(String key) {
    return JSON_KEYS.entrySet().stream()
        .filter(column -> column.getValue().equals(key))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(key);
  }

  private void read(String pasted, int number) {
    // A table copied from a web page or a spreadsheet has tabs in place of its pipes.
    boolean tabbed = TABBED_ROW.matcher(pasted).find();
    String line = tabbed ? "| " + pasted.stripTrailing().replace("\t", " | ") + " |" : pasted;
    if (line.indexOf('|') < 0) {
      readFooter(line);
      return;
    }
    if (line.contains("\":")) {
      return; // JSON that quotes a table
    }
    List<String> cells = TableCells.of(line, TableCells.PIPE);
    List<String> names = TableCells.inLowerCase(cells);
    if (names.contains("test") && names.contains(LlamaBenchyTables.TELLING_COLUMN)) {
      sawOtherTool = true;
      inBenchyTable = true;
    } else if (names.contains("test") && names.contains("t/s")) {
      header = names;
      inBenchyTable = false;
    } else if (names.contains("s_tg t/s")) {
      sawOtherTool = true;
    } else if (!inBenchyTable && isResult(cells)) {
      List<String> spaced =
          cells.size() == header.size() ? cells : TableCells.of(line, SPACED_PIPE);
      add(spaced.size() == header.size() ? spaced : cells, number);
    }
  }

  private boolean isResult(List<String> cells) {
    if (cells.size() == header.size()) {
      String test = cells.get(header.indexOf("test"));
      if (test.startsWith("pp") || test.startsWith("tg")) {
        return true;
      }
    }
    return cells.size() > 1
        && cells.stream().anyMatch(c -> LlamaBenchReader.TEST.matcher(c).matches());
  }

  private void add(List<String> cells, int number) {
    if (header.isEmpty()) {
      throw new BadFile(
          "line %s is a result with no header above it. Paste the line with test and t/s too."
              .formatted(number));
    }
    if (cells.size() != header.size()) {
      throw BadFile.raggedRow(number, cells.size(), header.size());
    }
    ObjectNode row = Json.object();
    for (int i = 0; i < cells.size(); i++) {
      row.put(JSON_KEYS.getOrDefault(header.get(i), header.get(i)), cells.get(i));
    }
    String[] rate = TableCells.meanAndDeviation(row.remove("t/s").asText());
    row.put("avg_ts", rate[0]).put("stddev_ts", rate.length > 1 ? rate[1] : null);
    rows.add(new SourceRecord(row, "line " + number));
    withoutBuild.add(row);
    FileLimits.requireRows(rows.size());
  }

  /** The line that ends a run names the build of the rows above it. */
  private void readFooter(String line) {
    Matcher build = BUILD.matcher(line);
    if (!withoutBuild.isEmpty() && build.find()) {
      withoutBuild.forEach(
          row -> row.put("build_commit", build.group(1)).put("build_number", build.group(2)));
      withoutBuild.clear();
    }
  }
}
