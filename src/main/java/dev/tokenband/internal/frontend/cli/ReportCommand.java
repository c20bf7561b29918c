package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.Reports;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = {
      "One HTML page from receipts and result files.",
      "Failed tests are shown, but leave the exit code at 0."
    },
    footer = {
      "",
      "Example: tokenband report gpu-a/ gpu-b/ history/ llama-bench.json -o report.html"
    })
final class ReportCommand extends Subcommand {

  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "A receipt, another tool's result file, or a folder to search for them.")
  private List<String> paths = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The page to write (default: ${DEFAULT-VALUE}).")
  private String page = "tokenband-report.html";

  @Option(names = "--markdown", paramLabel = "FILE", description = "Also write a summary.")
  private @Nullable String markdown;

  @Option(names = "--csv", paramLabel = "FILE", description = "Also write every figure as CSV.")
  private @Nullable String csv;

  private final Set<Path> targets = new HashSet<>();

  @Override
  public Integer call() {
    Reports reports =
        Reports.read(
            paths.stream().map(path -> UserPaths.of("PATH", path)).toList(),
            reason -> err().println("Skipped. " + reason));
    Path pageFile = target("--output", page, reports);
    Optional<Path> markdownFile =
        Optional.ofNullable(markdown).map(f -> target("--markdown", f, reports));
    Optional<Path> csvFile = Optional.ofNullable(csv).map(f -> target("--csv", f, reports));
    reports.writePage(pageFile);
    markdownFile.ifPresent(reports::writeMarkdown);
    csvFile.ifPresent(reports::writeCsv);
    out().println(UserPaths.shown(pageFile) + ": " + reports.headline());
    reports.unreadable().forEach(err()::println);
    return reports.unreadable().isEmpty() ? Main.FINE : Main.WRONG_USE;
  }

  private Path target(String option, String name, Reports reports) {
    Path file = UserPaths.of(option, name);
    // Writing replaces the file, which must not happen to a result, a folder or a device.
    if (reports.restsOn(file) || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw new TokenbandException(
          option + " " + name + " is an input, a folder or a device. Name a new file.");
    }
    if (holdsResults(file)) {
      throw new TokenbandException(
          "%s %s would replace a result file. Give %s the name of a new file."
              .formatted(option, name, option));
    }
    if (!targets.add(file.normalize())) {
      throw new TokenbandException(
          option + " " + name + " is named for another output too. Give each its own file.");
    }
    return file;
  }

  private static boolean holdsResults(Path file) {
    try {
      var unused = ResultFiles.read(file);
      return true;
    } catch (TokenbandException absentOrNoResult) {
      return false;
    }
  }
}
