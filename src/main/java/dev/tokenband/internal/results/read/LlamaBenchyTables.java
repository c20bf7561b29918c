package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** llama-benchy's Markdown table and CSV, in the shape of its JSON. */
final class LlamaBenchyTables {
  static final String TELLING_COLUMN = "ttfr (ms)";
  private static final Map<String, String> CSV_KEYS =
      Map.ofEntries(
          Map.entry("t/s", "t_s_mean"),
          Map.entry("t/s (total)", "t_s_mean"),
          Map.entry("t/s (req)", "t_s_req_mean"),
          Map.entry(TELLING_COLUMN, "ttfr_mean"),
          Map.entry("e2e_ttft (ms)", "e2e_ttft_mean"),
          Map.entry("test", "test_name"));
  private static final Pattern TEST =
      Pattern.compile(
          "(?<ctx>ctx_)?(?<phase>pp|tg)(?<size>\\d{1,9})?(?: @ d(?<depth>\\d{1,9}))?(?: \\(c(?<streams>\\d{1,9})\\))?");

  private final List<SourceRecord> rows = new ArrayList<>();
  private List<String> header = List.of();

  private LlamaBenchyTables() {}

  /** The rows under the keys of the tool's CSV. Empty where the text has no such table. */
  static List<SourceRecord> in(String text) {
    LlamaBenchyTables tables = new LlamaBenchyTables();
    if (text.contains(TELLING_COLUMN)) {
      SavedText.forEachShortLine(text, tables::read);
    }
    return tables.rows;
  }

  private void read(String line, int number) {
    List<String> cells = TableCells.of(line);
    if (cells.contains("test")) {
      header = cells.contains(TELLING_COLUMN) ? cells : List.of();
    } else if (!header.isEmpty()
        && cells.size() > 1
        && cells.stream().anyMatch(cell -> TEST.matcher(cell).matches())) {
      ObjectNode row = TableCells.row(header, cells, CSV_KEYS, number);
      if (header.contains("model")) {
        row.put("model", cells.get(header.indexOf("model")));
      }
      rows.add(new SourceRecord(row, "line " + number));
      FileLimits.requireRows(rows.size());
    }
  }

  static boolean recognises(SourceRecord row) {
    return row.hasAny("t_s_mean") && row.hasAny("test_name");
  }

  /** One run is a pp row and the tg row that follows it. */
  static ParsedFile readRows(List<SourceRecord> rows) {
    boolean cached = rows.stream().anyMatch(row -> test(row).group("ctx") != null);
    List<SourceRecord> reports = new ArrayList<>();
    ObjectNode run = Json.object();
    List<String> awaitsDecode = List.of();
    for (SourceRecord row : rows) {
      Matcher test = test(row);
      boolean prefill = test.group("phase").equals("pp");
      List<String> which =
          Arrays.asList(
              row.text("model"), test.group("ctx"), test.group("depth"), test.group("streams"));
      if (prefill || !which.equals(awaitsDecode)) {
        ObjectNode report =
            Json.object().put("model", row.text("model")).put("prefix_caching_enabled", cached);
        run = report.putArray("benchmarks").addObject();
        run.put("is_context_prefill_phase", test.group("ctx") != null)
            .put("context_size", test.group("depth"))
            .put("concurrency", Objects.requireNonNullElse(test.group("streams"), "1"));
        reports.add(new SourceRecord(report, row.place()));
      }
      awaitsDecode = prefill ? which : List.of();
      run.put(prefill ? "prompt_size" : "response_size", test.group("size"));
      copy(row, "t_s_mean", run, test.group("phase") + "_throughput");
      copy(row, "t_s_req_mean", run, test.group("phase") + "_req_throughput");
      copy(row, "ttfr_mean", run, "ttfr");
      copy(row, "e2e_ttft_mean", run, "e2e_ttft");
    }
    return LlamaBenchyReader.read(reports);
  }

  private static Matcher test(SourceRecord row) {
    Matcher test = TEST.matcher(String.valueOf(row.text("test_name")));
    if (!test.matches()) {
      throw BadFile.wrong(
          "test_name in " + row.place(), row.node().path("test_name"), "a test such as tg32");
    }
    return test;
  }

  private static void copy(SourceRecord row, String column, ObjectNode run, String key) {
    Double mean = row.figure(column);
    if (mean != null) {
      run.putObject(key).put("mean", mean);
    }
  }
}
