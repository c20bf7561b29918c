package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The summary for pull requests and job pages. Users' text appears only as code. */
final class MarkdownSummary {
  /** A pull request's comment holds 65,536 characters, and a job's summary more. */
  private static final int MOST_CHARACTERS = 60_000;

  private static final int MOST_ROWS = 100;
  private static final int MOST_CHANGES = 5;
  private static final int CELL_CHARACTERS = 250;
  private static final int BLOCK_CHARACTERS = 3000;

  private static final Pattern BACKTICKS = Pattern.compile("`+");
  private static final Map<String, String> SIGNS =
      Map.of("bad", "🔴", "odd", "🟠", "void", "⚪", "good", "🟢");

  private MarkdownSummary() {}

  static String of(ReportContent content) {
    StringBuilder text = new StringBuilder();
    text.append("## " + SIGNS.get(content.tone()) + " Tokenband: " + content.headline() + "\n");
    text.append(table(content));
    if (!content.unreadable().isEmpty()) {
      text.append("\n").append(block(String.join("\n", content.unreadable())));
    }
    List<String> sections = new ArrayList<>();
    content.failures().forEach(test -> sections.add(failure(test)));
    Trend.changes(Trend.all(content)).stream()
        .limit(MOST_CHANGES)
        .forEach(change -> sections.add(change(change)));
    content.tests().stream()
        .filter(test -> test.passed() && !test.changes().isEmpty())
        .forEach(test -> sections.add("\n#### " + code(test.name()) + "\n" + comparison(test)));
    for (String section : sections) {
      if (text.length() + section.length() > MOST_CHARACTERS) {
        return text + "\nThe HTML report has the rest.\n";
      }
      text.append(section);
    }
    return text.toString();
  }

  private static String change(TrendChange change) {
    NextCommand next = change.check();
    return "\n#### A change over time in "
        + code(change.first().name())
        + "\n\n"
        + block(change.sentence())
        + (next.command().isEmpty() ? "" : "\nConfirm it:\n\n" + block(next.command()))
        + (next.cause().isEmpty() ? "" : "\nFind the cause:\n\n" + block(next.cause()));
  }

  private static String comparison(ReportedTest test) {
    return test.changes().isEmpty()
        ? ""
        : "\n| Figure | Under test against the reference | Change | Bound or interval |\n|---|---|---|---|\n"
            + PairedChart.inOrder(test.changes()).stream()
                .map(
                    change ->
                        "| %s %s | %s | %s | %s |\n"
                            .formatted(
                                SIGNS.get(DisplayStatus.of(change.outcome()).tone()),
                                cell(change.subject()),
                                PairedChart.figures(change),
                                PairedChart.words(change, change.slowdown()),
                                PairedChart.evidence(change)))
                .collect(joining());
  }

  private static String table(ReportContent content) {
    List<List<String>> rows = new ArrayList<>();
    boolean machines = content.onSeveralMachines();
    for (ReportedTest test : content.tests()) {
      rows.add(
          List.of(
              SIGNS.get(test.status().tone()) + "&nbsp;" + test.status().label(),
              cell((test.name() + " " + test.label()).strip())
                  + (machines ? " on " + cell(test.machine()) : ""),
              cell(test.headline())));
    }
    for (ResultFile file : content.files()) {
      rows.add(List.of("not judged", cell(file.label()), cell(FigureText.content(file))));
    }
    if (rows.isEmpty()) {
      return "";
    }
    StringBuilder table = new StringBuilder("\n| Outcome | Test | Result |\n|---|---|---|\n");
    int shown = 0;
    while (shown < Math.min(rows.size(), MOST_ROWS) && table.length() < MOST_CHARACTERS / 2) {
      table.append("| ").append(String.join(" | ", rows.get(shown++))).append(" |\n");
    }
    int hidden = rows.size() - shown;
    return table + (hidden > 0 ? "\nThe HTML report has " + hidden + " more.\n" : "");
  }

  private static String failure(ReportedTest test) {
    return "\n#### "
        + code(test.name())
        + "\n\n"
        + block(String.join("\n", test.problems()))
        + comparison(test)
        + "\nRepeat it:\n\n"
        + block(test.receipt().repeatCommand());
  }

  /** Parsers disagree on a backslash before an escaped pipe, so a space parts the two. */
  static String cell(String text) {
    return code(text).replace("\\|", "\\ |").replace("|", "\\|");
  }

  /** Escaping would not do: GitHub still turns addresses, mentions and numbers into links. */
  static String code(String text) {
    String line = FigureText.shortened(TextTable.oneLine(text), CELL_CHARACTERS);
    String fence = fence(line, 1);
    return fence + " " + line + " " + fence;
  }

  static String block(String text) {
    String lines =
        FigureText.shortened(text, BLOCK_CHARACTERS)
            .lines()
            .map(line -> TextTable.oneLine(line) + "\n")
            .collect(joining());
    String fence = fence(lines, 3);
    return fence + "text\n" + lines + fence + "\n";
  }

  private static String fence(String text, int shortest) {
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(r -> r.end() - r.start()).max().orElse(0);
    return "`".repeat(Math.max(shortest, longest + 1));
  }
}
