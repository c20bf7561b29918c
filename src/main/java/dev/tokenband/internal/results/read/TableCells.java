package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The cells of one line of a pasted table. */
final class TableCells {
  static final Pattern PIPE = Pattern.compile("(?<!\\\\)\\|");
  private static final Pattern EMPHASIS = Pattern.compile("[*`]");

  /** The sign is often garbled on its way through a console. */
  private static final Pattern PLUS_MINUS =
      Pattern.compile("\\+/?-|&plusmn;|[^\\p{ASCII}\\h\u2019]++|\\?++");

  private TableCells() {}

  /** A table copied from a web page or a spreadsheet has tabs in place of its pipes. */
  static List<String> of(String line) {
    return of(line.contains("|") ? line : "|" + line.replace('\t', '|') + "|", PIPE);
  }

  static List<String> of(String line, Pattern separator) {
    List<String> cells =
        Arrays.stream(separator.split(line, -1))
            .map(cell -> EMPHASIS.matcher(cell).replaceAll("").strip())
            .toList();
    // What stands before an opening pipe is a quote mark or a CI system's time stamp, and what
    // follows a closing one is a remark.
    boolean framed =
        cells.size() > 1 && (cells.get(0).isEmpty() || cells.get(cells.size() - 1).isEmpty());
    return framed ? cells.subList(1, cells.size() - 1) : cells;
  }

  static List<String> inLowerCase(List<String> cells) {
    return cells.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
  }

  /** The mean of a cell such as "7.95 ± 0.02", and its deviation if it has one. */
  static String[] meanAndDeviation(String cell) {
    return PLUS_MINUS.split(cell, 2);
  }

  /** The cells under those names of the header that have a key. */
  static ObjectNode row(
      List<String> header, List<String> cells, Map<String, String> keys, int line) {
    if (cells.size() != header.size()) {
      throw BadFile.raggedRow(line, cells.size(), header.size());
    }
    ObjectNode row = Json.object();
    for (int i = 0; i < cells.size(); i++) {
      String key = keys.get(header.get(i));
      if (key != null) {
        row.put(key, meanAndDeviation(cells.get(i))[0].strip());
      }
    }
    return row;
  }
}
