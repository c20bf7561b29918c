package dev.tokenband.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A plain table with aligned columns. Control characters in cells become spaces. */
public final class TextTable {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\u2028\\u2029]");

  private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]");

  private final List<List<String>> rows = new ArrayList<>();

  /** Text that cannot break a line or steer a terminal. */
  public static String oneLine(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }

  /** One line of text that a spreadsheet does not run as a formula. */
  public static String inertCell(String text) {
    String line = oneLine(text);
    return FORMULA.matcher(line).lookingAt() ? "'" + line : line;
  }

  public TextTable row(String... cells) {
    return row(List.of(cells));
  }

  public TextTable row(List<String> cells) {
    rows.add(cells.stream().map(TextTable::oneLine).toList());
    return this;
  }

  public TextTable rows(List<List<String>> more) {
    more.forEach(this::row);
    return this;
  }

  /** The rows, each ending in a newline. */
  public String render(String indent) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size() - 1; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(indent);
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i))
            .append(" ".repeat(Math.max(0, widths[i] - row.get(i).length()) + 2));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
