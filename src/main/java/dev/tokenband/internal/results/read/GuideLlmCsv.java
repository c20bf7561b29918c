package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** GuideLLM's CSV, whose header has three rows, in the shape of its JSON. */
final class GuideLlmCsv {
  private static final Pattern HEADER = Pattern.compile("(?im)^ *+\"?Run Info\"? *+([,;\\t])");
  private static final int HEADER_ROWS = 3;
  private static final Pattern STRATEGY = Pattern.compile("(\\w{1,40})(?:@([\\d.]{1,20}))?.*");

  /** Each column that is read, and its place in a benchmark. */
  private static final Map<String, String> PLACES =
      Map.of(
          "timings/duration/sec", "/duration",
          "request counts/successful/", "/request_totals/successful",
          "request counts/errored/", "/request_totals/errored",
          "request counts/incomplete/", "/request_totals/incomplete",
          "time to first token/successful ms/median",
              "/metrics/time_to_first_token_ms/successful/median",
          "inter token latency/successful ms/median",
              "/metrics/inter_token_latency_ms/successful/median",
          "token metrics/successful input tokens/mean",
              "/metrics/prompt_token_count/successful/mean",
          "token metrics/successful output tokens/mean",
              "/metrics/output_token_count/successful/mean",
          "token throughput/successful output tokens/sec/mean",
              "/metrics/output_tokens_per_second/successful/mean");

  private GuideLlmCsv() {}

  /** Empty where the text is no such file. */
  static List<SourceRecord> in(String text) {
    Matcher start = HEADER.matcher(text);
    if (!start.find()) {
      return List.of();
    }
    String separator = start.group(1);
    List<List<String>> header = new ArrayList<>();
    List<SourceRecord> reports = new ArrayList<>();
    int number = 0;
    for (String line : (Iterable<String>) text.lines()::iterator) {
      number++;
      if (HEADER.matcher(line).lookingAt()) {
        header.clear();
      } else if (header.isEmpty()
          || !line.contains(separator)
          || line.replace(separator, "").isBlank()) {
        continue;
      }
      List<String> cells = CsvTables.cells(line, separator);
      if (!header.isEmpty() && cells.size() != header.get(0).size()) {
        throw BadFile.raggedRow(number, cells.size(), header.get(0).size());
      }
      if (header.size() < HEADER_ROWS) {
        header.add(TableCells.inLowerCase(cells));
      } else {
        reports.add(
            new SourceRecord(report(header, cells), "line " + number, separator.equals(";")));
        FileLimits.requireRows(reports.size());
      }
    }
    return reports;
  }

  private static ObjectNode report(List<List<String>> header, List<String> cells) {
    ObjectNode report = Json.object();
    ObjectNode run = report.putArray("benchmarks").addObject();
    run.withObject("/metrics/output_tokens_per_second");
    for (int i = 0; i < cells.size(); i++) {
      String column =
          header.get(0).get(i) + "/" + header.get(1).get(i) + "/" + header.get(2).get(i);
      String place = PLACES.get(column);
      Matcher strategy = STRATEGY.matcher(cells.get(i));
      if (place != null) {
        JsonPointer pointer = JsonPointer.compile(place);
        run.withObject(pointer.head()).put(pointer.last().getMatchingProperty(), cells.get(i));
      } else if (column.equals("benchmark/strategy/") && strategy.matches()) {
        String type = strategy.group(1);
        ObjectNode load = run.withObject("/config/strategy").put("type_", type);
        if (!type.equals("throughput")) {
          load.put(type.equals("concurrent") ? "streams" : "rate", strategy.group(2));
        }
      }
    }
    return report;
  }
}
