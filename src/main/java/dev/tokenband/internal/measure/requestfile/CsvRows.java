package dev.tokenband.internal.measure.requestfile;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.support.TextTable;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Azure's and BurstGPT's traces, by the names in their header. */
final class CsvRows implements RowSource {
  private static final List<String> INPUT = List.of("contexttokens", "requesttokens");
  private static final List<String> OUTPUT = List.of("generatedtokens", "responsetokens");
  private static final Pattern COUNT = Pattern.compile("(\\d{1,8})(\\.0)?");
  private static final Pattern SECONDS = Pattern.compile("\\d{1,10}(\\.\\d+)?");

  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final Departures departures;
  private final List<String> header;
  private final int input;
  private final int output;
  private final int time;
  private final int images;
  private long line = 1;

  /** The header must be in the {@code opening}. What stands above it is a title. */
  CsvRows(Reader text, String opening, Departures departures) throws IOException {
    this.departures = departures;
    // Spreadsheets separate with a semicolon where the comma is the decimal mark.
    String delimiter =
        Stream.of("\t", ";", ",")
            .filter(each -> opening.lines().anyMatch(row -> isHeader(List.of(row.split(each, -1)))))
            .findFirst()
            .orElseThrow(CsvRows::unknownLayout);
    parser =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .setTrim(true)
            .get()
            .parse(text);
    records = parser.iterator();
    List<String> names;
    do {
      names = nextRecord().orElseThrow(CsvRows::unknownLayout).toList();
    } while (!isHeader(names));
    header = names;
    input = column(header, INPUT);
    output = column(header, OUTPUT);
    time = column(header, List.of("timestamp"));
    images = column(header, List.of("numimages"));
  }

  private static BadRow unknownLayout() {
    return new BadRow(
        "has an unknown layout: it is neither JSON nor a header with ContextTokens and GeneratedTokens, or Request tokens and Response tokens. "
            + RowReader.LAYOUTS);
  }

  private static boolean isHeader(List<String> cells) {
    return column(cells, INPUT) >= 0 && column(cells, OUTPUT) >= 0;
  }

  private static int column(List<String> cells, List<String> names) {
    return IntStream.range(0, cells.size())
        .filter(i -> names.contains(cells.get(i).toLowerCase(Locale.ROOT).replaceAll("[ _\"]", "")))
        .findFirst()
        .orElse(-1);
  }

  @Override
  public Optional<Row> next() throws IOException {
    for (Optional<CSVRecord> next = nextRecord(); next.isPresent(); next = nextRecord()) {
      CSVRecord record = next.get();
      BadRow.unless(
          record.stream().skip(header.size()).allMatch(String::isEmpty),
          "has more values than the header has names. Mend or remove it.");
      Row.Lengths lengths = new Row.Lengths(count(record, input), count(record, output), List.of());
      if (lengths.input() == 0 || lengths.output() == 0) {
        departures.add(Departures.Kind.FAILED, line);
        continue;
      }
      if (images >= 0 && count(record, images) > 0) {
        departures.add(Departures.Kind.IMAGES, line);
      }
      return Optional.of(new Row(line, time < 0 ? null : time(record), List.of(), lengths));
    }
    return Optional.empty();
  }

  private Optional<CSVRecord> nextRecord() throws IOException {
    try {
      for (line = parser.getCurrentLineNumber() + 1;
          records.hasNext();
          line = parser.getCurrentLineNumber() + 1) {
        CSVRecord record = records.next();
        if (!record.stream().allMatch(String::isEmpty)) {
          return Optional.of(record);
        }
      }
      return Optional.empty();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new BadRow("has a misplaced quote. Mend or remove it. " + RowReader.LAYOUTS);
      }
      throw requireNonNull(e.getCause());
    }
  }

  private int count(CSVRecord record, int column) {
    Matcher count = COUNT.matcher(value(record, column));
    if (!count.matches() || Integer.parseInt(count.group(1)) > RowValues.MOST_TOKENS) {
      throw bad(
          record,
          column,
          "a whole number from 0 to " + RowValues.MOST_TOKENS + ", in digits alone");
    }
    return Integer.parseInt(count.group(1));
  }

  private Duration time(CSVRecord record) {
    String value = value(record, time);
    if (SECONDS.matcher(value).matches()) {
      return Duration.ofNanos(new BigDecimal(value).movePointRight(9).longValue());
    }
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              value.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return Duration.between(
          Instant.EPOCH,
          parsed instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : Instant.from(parsed));
    } catch (DateTimeParseException e) {
      throw bad(record, time, "seconds, such as 12.5, or a time such as 2023-11-16 09:00:01.25");
    }
  }

  private static String value(CSVRecord record, int column) {
    return column < record.size() ? record.get(column) : "";
  }

  private BadRow bad(CSVRecord record, int column, String wanted) {
    String shown = TextTable.oneLine(value(record, column));
    return new BadRow("has \"%s\" under %s. Give %s.".formatted(shown, header.get(column), wanted));
  }

  @Override
  public long line() {
    return line;
  }
}
