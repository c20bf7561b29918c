package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The rows of CSV in a text, whatever its separator, with titles and log lines left out. */
final class CsvTables {
  /** A header has one of these as a whole cell. */
  private static final Pattern HEADER =
      Pattern.compile(
          "(?i)(?:^|([,;\\t|])) *+\"?(?:avg[_ ]tp?s|output[_ ]throughput|t_s_mean)\"? *+(?:([,;\\t|])|$)");

  /** Such as "llama_model_loader: ", after which llama.cpp may list any number of values. */
  private static final Pattern LOG_LINE = Pattern.compile("(?:[\\d.]++ [A-Z] )?[a-z]++_\\w++: ");

  private final List<SourceRecord> rows = new ArrayList<>();
  private final List<String> warnings;
  private List<String> header = List.of();
  private CSVFormat format = CSVFormat.DEFAULT;
  private int fullLines;
  private long fullCells;

  /** How the last row began. A short line that begins alike is a damaged row, not a title. */
  private String rowOpening = "\"";

  private CsvTables(List<String> warnings) {
    this.warnings = warnings;
  }

  /** Empty where the text has no such table. */
  static List<SourceRecord> in(String text, List<String> warnings) {
    CsvTables tables = new CsvTables(warnings);
    SavedText.forEachShortLine(text, tables::count);
    FileLimits.requireRows(tables.fullLines);
    FileLimits.requireMemory(tables.fullCells);
    tables.header = List.of();
    SavedText.forEachShortLine(text, tables::read);
    return tables.rows;
  }

  /** A quick first pass, so that a file past the limits is refused before the slow parsing. */
  private void count(String line, int number) {
    if (!readHeader(line, number) && !header.isEmpty() && !LOG_LINE.matcher(line).lookingAt()) {
      char separator = format.getDelimiterString().charAt(0);
      if (line.chars().filter(c -> c == separator).count() + 1 >= named(header)
          && line.chars().anyMatch(Character::isDigit)) {
        fullLines++;
        fullCells += named(header);
      }
    }
  }

  private void read(String line, int number) {
    if (!readHeader(line, number)
        && !header.isEmpty()
        && line.contains(format.getDelimiterString())) {
      readRow(line, number);
    }
  }

  private boolean readHeader(String line, int number) {
    String separator = separatorOfHeader(line);
    if (separator != null) {
      format = format(separator);
      header =
          cells(line, format).stream()
              .map(name -> name.toLowerCase(Locale.ROOT).replace(' ', '_'))
              .toList();
      requireDistinct(number);
    }
    return separator != null;
  }

  private static @Nullable String separatorOfHeader(String line) {
    // Searching for the pattern in every row of a large file would take seconds.
    String lower = line.toLowerCase(Locale.ROOT);
    if (line.contains("\":")
        || !(lower.contains("avg") || lower.contains("throughput") || lower.contains("t_s_mean"))) {
      return null;
    }
    Matcher cell = HEADER.matcher(line);
    return !cell.find() ? null : cell.group(1) != null ? cell.group(1) : cell.group(2);
  }

  private void requireDistinct(int number) {
    Set<String> seen = new HashSet<>();
    for (String name : header) {
      if (!name.isEmpty() && !seen.add(name)) {
        throw new BadFile(
            "the header at line %s names %s twice. Remove or rename one of the columns."
                .formatted(number, BadFile.excerpt(name)));
      }
    }
  }

  private void readRow(String line, int number) {
    if (LOG_LINE.matcher(line).lookingAt()) {
      return;
    }
    List<String> cells = cells(line, format);
    long filled = cells.stream().filter(cell -> !cell.isEmpty()).count();
    int width = named(header);
    boolean opensLikeARow = line.startsWith(rowOpening);
    if (filled * 3 < width && !opensLikeARow) {
      if (filled > 0 && cells.size() >= width) {
        warnings.add("Line " + number + " is left out: most of its cells are empty.");
      }
      return;
    }
    if (line.chars().noneMatch(Character::isDigit)) {
      return; // a row of units, or an empty one
    }
    if (cells.size() < width || named(cells) > header.size() || isCutInsideQuotes(line)) {
      throw BadFile.raggedRow(number, cells.size(), width);
    }
    ObjectNode row = Json.object();
    for (int i = 0; i < width; i++) {
      if (!header.get(i).isEmpty()) {
        row.put(header.get(i), cells.get(i));
      }
    }
    rows.add(new SourceRecord(row, "line " + number, format.getDelimiterString().equals(";")));
    FileLimits.requireRows(rows.size());
    rowOpening = line.substring(0, line.indexOf(format.getDelimiterString()) + 1);
  }

  private static boolean isCutInsideQuotes(String line) {
    return line.chars().filter(c -> c == '"').count() % 2 == 1;
  }

  /** The number of cells, without the empty ones at the end. */
  private static int named(List<String> cells) {
    int end = cells.size();
    while (end > 0 && cells.get(end - 1).isEmpty()) {
      end--;
    }
    return end;
  }

  private static CSVFormat format(String separator) {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .setTrailingData(true)
        .setLenientEof(true)
        .get();
  }

  static List<String> cells(String line, String separator) {
    return cells(line, format(separator));
  }

  private static List<String> cells(String line, CSVFormat format) {
    try (CSVParser parser = CSVParser.parse(line, format)) {
      return parser.stream().flatMap(CSVRecord::stream).map(String::strip).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
