package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "show",
    description = "Print any known result file as a table.",
    footer = {"", ShowCommand.KNOWN_FILES, "Example: tokenband show bench.md --only n_threads=8"})
final class ShowCommand implements Callable<Integer> {
  static final String KNOWN_FILES =
      "Known files: Tokenband's receipt.json and sweep.json; fenced receipts; tuning and registry"
          + " sweeps; llama-bench (JSON, JSON Lines, CSV, Markdown); vllm bench serve; llama-benchy.";
  static final String ONLY =
      "Keep the rows that hold this text: words of a label, a setting such as n_threads=8, or"
          + " 'row 16'. Repeat it to narrow further.";

  @Spec private @Nullable CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "A result file, recognised by its content.")
  private String file = "";

  @Option(names = "--json", description = "Print JSON, with null for what is not known.")
  private boolean json;

  @Option(names = "--only", paramLabel = "TEXT", description = ONLY)
  private List<String> only = new ArrayList<>();

  private record Shown(
      String kind, String label, List<ResultFile.Row> rows, List<String> warnings) {}

  @Override
  public Integer call() {
    ResultFile result = ResultFiles.read(UserPaths.of("FILE", file), only);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    if (json) {
      out.print(
          Json.pretty(new Shown(result.kind(), result.label(), result.rows(), result.warnings())));
    } else {
      out.println(TextTable.oneLine(result.kind() + ": " + result.label()));
      out.print(result.rows().isEmpty() ? "" : table(result.rows()));
      conclusions(result).forEach(line -> out.println(TextTable.oneLine(line)));
      result.warnings().forEach(warning -> out.println("Warning: " + TextTable.oneLine(warning)));
    }
    out.flush();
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
    TextTable table =
        new TextTable()
            .row(
                "#",
                "label",
                "context",
                "streams",
                "decode tok/s",
                "per stream",
                "prefill tok/s",
                "TTFT ms",
                "note");
    // Numbers count the rows of the whole file, as in the audit, so a selection has none.
    int number = 0;
    for (ResultFile.Row row : rows) {
      table.row(
          only.isEmpty() ? String.valueOf(++number) : "-",
          row.label(),
          Objects.toString(row.contextTokens(), "-"),
          Objects.toString(row.concurrency(), "-"),
          figure(row.decodeTokS()),
          figure(row.decodeTokSPerStream()),
          figure(row.prefillTokS()),
          figure(row.ttftMs()),
          Objects.toString(row.note(), ""));
    }
    return table.render("");
  }

  static String figure(@Nullable Double value) {
    return value == null ? "-" : Numbers.fixed(value, 2);
  }
}
