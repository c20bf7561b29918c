package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** AIPerf's CSV, which has a row for each metric, in the shape of its JSON. */
final class AiPerfCsv {
  private static final Pattern HEADER =
      Pattern.compile("(?i)\"?Metric\"? *+([,;\\t]) *+\"?(?:avg|Value)\\b");
  private static final Pattern NAME =
      Pattern.compile("([A-Za-z ]{1,60}?)(?: \\(([\\w/]{1,20})\\))?");
  private static final Set<String> READ =
      Set.of(
          "time_to_first_token",
          "inter_token_latency",
          "request_latency",
          "input_sequence_length",
          "output_sequence_length",
          "output_token_throughput",
          "request_count",
          "error_request_count");

  private final List<SourceRecord> runs = new ArrayList<>();
  private ObjectNode run = Json.object();
  private List<String> header = List.of();
  private String separator = ",";

  private AiPerfCsv() {}

  /** Empty where the text is no such file. */
  static List<SourceRecord> in(String text) {
    AiPerfCsv csv = new AiPerfCsv();
    if (text.contains("Token Throughput") || text.contains("Error Request Count")) {
      SavedText.forEachShortLine(text, csv::read);
    }
    return csv.runs;
  }

  private void read(String line, int number) {
    Matcher start = HEADER.matcher(line.stripLeading());
    if (start.lookingAt()) {
      separator = start.group(1);
      header =
          TableCells.inLowerCase(CsvTables.cells(line, separator)).stream()
              .filter(name -> !name.isEmpty())
              .toList();
    } else if (!header.isEmpty() && line.contains(separator)) {
      List<String> cells = CsvTables.cells(line, separator);
      Matcher name = NAME.matcher(cells.get(0));
      String key = name.matches() ? name.group(1).toLowerCase(Locale.ROOT).replace(' ', '_') : "";
      if (READ.contains(key)) {
        add(key, cells, number).put("unit", name.group(2));
      }
    }
  }

  private ObjectNode add(String key, List<String> cells, int number) {
    if (cells.size() < header.size()
        || cells.stream().skip(header.size()).anyMatch(cell -> !cell.isEmpty())) {
      throw BadFile.raggedRow(number, cells.size(), header.size());
    }
    // A metric that comes again belongs to the next run, in files that were joined.
    if (runs.isEmpty() || run.has(key)) {
      run = Json.object().put("aiperf_version", "");
      runs.add(new SourceRecord(run, "the run at line " + number, separator.equals(";")));
      FileLimits.requireRows(runs.size());
    }
    ObjectNode metric = run.putObject(key);
    for (int i = 1; i < header.size(); i++) {
      metric.put(header.get(i).equals("value") ? "avg" : header.get(i), cells.get(i));
    }
    return metric;
  }
}
