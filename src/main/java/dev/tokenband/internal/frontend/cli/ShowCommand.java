package dev.tokenband.internal.frontend.cli;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Print any known result file as a table.",
    footer = {"", ShowCommand.KNOWN_FILES, "Example: tokenband show bench.md --only n_threads=8"})
final class ShowCommand extends Subcommand {
  static final String KNOWN_FILES =
      "Known files: Tokenband's receipt.json and sweep.json; fenced receipts; tuning and registry"
          + " sweeps; llama-bench (JSON, JSON Lines, CSV, Markdown); llama-batched-bench;"
          + " llama-sweep-bench; llama-benchy; vllm bench serve; SGLang; GuideLLM; AIPerf.";
  static final String ONLY =
      "Keep the rows that hold this text: words of a label, a setting such as n_threads=8, or"
          + " 'row 16'. Repeat it to narrow further.";

  @Parameters(paramLabel = "FILE", description = "A result file, recognised by its content.")
  private String file = "";

  @Option(names = "--json", description = "Print JSON, with null for what is not known.")
  private boolean json;

  @Option(names = "--only", paramLabel = "TEXT", description = ONLY)
  private List<String> only = new ArrayList<>();

  private record Shown(String kind, String label, List<ShownRow> rows, List<String> warnings) {}

  /** Scripts rely on the four figures that have keys of their own. */
  private record ShownRow(
      String label,
      @Nullable Integer contextTokens,
      @Nullable Integer concurrency,
      @Nullable Double decodeTokS,
      @Nullable Double decodeTokSPerStream,
      @Nullable Double prefillTokS,
      @Nullable Double ttftMs,
      @Nullable String note,
      Map<Metric, Double> figures) {

    static ShownRow of(ResultFile.Row row) {
      return new ShownRow(
          row.label(),
          row.contextTokens(),
          row.concurrency(),
          row.figure(Metric.AGGREGATE_DECODE),
          row.figure(Metric.DECODE),
          row.figure(Metric.PREFILL),
          row.figure(Metric.TTFT_MS),
          row.note(),
          row.figures());
    }
  }

  @Override
  public Integer call() {
    ResultFile result = ResultFiles.read(UserPaths.of("FILE", file), only);
    if (json) {
      List<ShownRow> rows = result.rows().stream().map(ShownRow::of).toList();
      out().print(Json.pretty(new Shown(result.kind(), result.label(), rows, result.warnings())));
    } else {
      out().println(TextTable.oneLine(result.kind() + ": " + result.label()));
      out().print(result.rows().isEmpty() ? "" : table(result.rows()));
      conclusions(result).forEach(line -> out().println(TextTable.oneLine(line)));
      result.warnings().forEach(warning -> out().println("Warning: " + TextTable.oneLine(warning)));
    }
    out().flush();
    return Main.FINE;
  }

  /** How one of our tests ended, or which flags won a sweep. */
  private static List<String> conclusions(ResultFile result) {
    List<String> lines = new ArrayList<>();
    TestReceipt receipt = result.receipt();
    if (receipt != null && receipt.outcome() != null) {
      lines.add("Outcome: " + receipt.outcome().label());
      Stream.concat(
              receipt.verdicts().stream().map(Verdict::firstLine),
              Objects.toString(receipt.error(), "").lines().limit(1))
          .distinct()
          .forEach(line -> lines.add("  " + line));
    }
    if (result.sweep() != null && result.sweep().winner() != null) {
      String flags = result.sweep().winner();
      lines.add("Winner: " + (flags.isBlank() ? "the server's defaults" : flags));
    }
    return lines;
  }

  private String table(List<ResultFile.Row> rows) {
    List<Metric> metrics = ResultFile.Row.metricsOf(rows);
    List<String> head = new ArrayList<>(List.of("#", "label", "context", "streams"));
    metrics.forEach(metric -> head.add(metric.label() + " " + metric.unit()));
    head.add("note");
    TextTable table = new TextTable().row(head);
    // Numbers count the rows of the whole file, as in the audit, so a selection has none.
    int number = 0;
    for (ResultFile.Row row : rows) {
      List<String> cells = new ArrayList<>();
      cells.add(only.isEmpty() ? String.valueOf(++number) : "-");
      cells.add(row.label());
      cells.add(Objects.toString(row.contextTokens(), "-"));
      cells.add(Objects.toString(row.concurrency(), "-"));
      metrics.forEach(metric -> cells.add(figure(row.figure(metric))));
      cells.add(Objects.toString(row.note(), ""));
      table.row(cells);
    }
    return table.render("");
  }

  static String figure(@Nullable Double value) {
    return value == null ? "-" : Numbers.fixed(value, 2);
  }
}
