package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.CauseText;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.Words;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A bisection's result, as Markdown for the server's own issue tracker. It quotes no prompt and no
 * answer.
 */
public final class UpstreamReport {
  public static final String FILE_NAME = "upstream.md";
  private static final String RANGE = "https://github.com/ggml-org/llama.cpp/compare/b%s...b%s";
  private static final Pattern BUILD_NUMBER = Pattern.compile("(?:^b?|[:-]b)(\\d+)(?:[:@]\\w+)*$");

  private UpstreamReport() {}

  /** {@code found} has a culprit. */
  public static String of(TestReceipt receipt, CauseRecord found, Predicate<String> isRelease) {
    CauseRecord.Culprit main = found.main().orElseThrow();
    StringBuilder text =
        new StringBuilder(
            "## A regression in %s, first in %s\n\n"
                .formatted(
                    MarkdownSummary.code(found.subject()), MarkdownSummary.code(main.firstBad())));
    text.append(MarkdownSummary.block(String.join("\n", new CauseText(found).lines())));
    for (CauseRecord.Culprit culprit : found.culprits()) {
      if (isRelease.test(culprit.firstBad()) || culprit.firstBad().contains("llama.cpp:")) {
        number(culprit.lastGood())
            .ifPresent(
                from ->
                    number(culprit.firstBad())
                        .ifPresent(
                            to ->
                                text.append("\nThe commits: " + RANGE.formatted(from, to) + "\n")));
      }
    }
    return text
        + table(found)
        + "\n### Set-up\n\n"
        + MarkdownSummary.block(setup(receipt))
        + "\n### To repeat it\n\n"
        + MarkdownSummary.block(receipt.repeatCommand())
        + "\nMeasured with Tokenband, on whole requests as a client sees them.\n";
  }

  private static Optional<String> number(String build) {
    return BUILD_NUMBER.matcher(build).results().map(match -> match.group(1)).findFirst();
  }

  private static String table(CauseRecord found) {
    return "\n| Build | Mean, in %s | Starts |\n|---|---|---|\n".formatted(BuildChart.unit(found))
        + found.builds().stream()
            .map(
                build ->
                    "| %s | %s | %s |\n"
                        .formatted(
                            MarkdownSummary.cell(build.name()),
                            FigureText.number(BuildChart.mean(build)),
                            build.figures().size()))
            .collect(joining());
  }

  private static String setup(TestReceipt receipt) {
    Machine machine = receipt.machine();
    TextTable table =
        new TextTable()
            .row("system", machine.os())
            .row(
                "CPU",
                "%s, %s, %s MiB of RAM"
                    .formatted(
                        machine.cpu(),
                        Numbers.count(machine.cores(), "core"),
                        machine.memoryMib()));
    machine.gpus().forEach(gpu -> table.row("GPU", gpu));
    Setup setup = receipt.setup();
    if (setup != null) {
      table
          .row("model", setup.model().name())
          .row("placement", requireNonNullElse(receipt.placement(), "unknown"))
          .row("flags", setup.flags().isEmpty() ? "none" : Words.join(setup.flags()));
      AddedFlags.of(setup).ifPresent(flags -> table.row("added flags", flags));
    }
    return table.render("");
  }
}
