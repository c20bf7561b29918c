package dev.tokenband.internal.frontend.cli;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.read.SideBySide;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Put two result files side by side, with what differed between their set-ups.",
    footer = {
      "",
      "It knows nothing of the noise, so it gives no verdict and exits 0. For a verdict, use check.",
      ShowCommand.KNOWN_FILES
    })
final class CompareCommand extends Subcommand {

  @Parameters(index = "0", paramLabel = "A", description = "The result file to compare against.")
  private String fileA = "";

  @Parameters(index = "1", paramLabel = "B", description = "The other result file.")
  private String fileB = "";

  @Option(names = "--only-a", paramLabel = "TEXT", description = ShowCommand.ONLY)
  private List<String> onlyA = new ArrayList<>();

  @Option(names = "--only-b", paramLabel = "TEXT", description = "The same for B.")
  private List<String> onlyB = new ArrayList<>();

  @Override
  public Integer call() {
    ResultFile a = ResultFiles.read(UserPaths.of("A", fileA), onlyA);
    ResultFile b = ResultFiles.read(UserPaths.of("B", fileB), onlyB);
    SideBySide both = SideBySide.of(a, b);
    out().println(TextTable.oneLine("A: " + fileA + " (" + a.kind() + ")"));
    out().println(TextTable.oneLine("B: " + fileB + " (" + b.kind() + ")"));
    both.warnings().forEach(warning -> out().println("Warning: " + TextTable.oneLine(warning)));
    out().println();
    TextTable table = new TextTable().row("figure", "row", "A", "B", "unit", "B against A", "note");
    both.lines().forEach(line -> table.row(cells(line)));
    out().println(table.render(""));
    out()
        .println(
            both.differences().isEmpty()
                ? "No setting that both files state differs."
                : "What differed, from A to B:");
    both.differences().forEach(difference -> out().println("  " + TextTable.oneLine(difference)));
    return Main.FINE;
  }

  private static List<String> cells(SideBySide.Line line) {
    SideBySide.Side a = line.a();
    SideBySide.Side b = line.b();
    List<SideBySide.Side> sides =
        Stream.concat(Stream.ofNullable(a), Stream.ofNullable(b)).toList();
    return List.of(
        line.cell().describe(),
        sides.stream().map(SideBySide.Side::label).distinct().collect(joining(" / ")),
        ShowCommand.figure(a == null ? null : a.value()),
        ShowCommand.figure(b == null ? null : b.value()),
        line.cell().metric().unit(),
        change(line),
        sides.stream()
            .flatMap(side -> Stream.ofNullable(side.note()))
            .distinct()
            .collect(joining(" / ")));
  }

  private static String change(SideBySide.Line line) {
    if (line.change().isEmpty()) {
      return "-";
    }
    double change = line.change().getAsDouble();
    if (Math.abs(change) < 0.0005) {
      return "0.0%";
    }
    Metric metric = line.cell().metric();
    // The size is always a percentage here, so only the last word is taken: slower, less and so on.
    String words = ChangeText.of(metric, metric.higherIsBetter() ? -change : change, 1);
    return (change > 0 ? "+" : "")
        + Numbers.percent(change, 1)
        + words.substring(words.lastIndexOf(' '));
  }
}
