package dev.tokenband.internal.results.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reader found in a file: its rows, and what holds for all of them. */
final class ParsedFile {
  final FileKind kind;
  final List<ParsedRow> entries = new ArrayList<>();

  /** Remarks on the file as a whole. Findings and notes appear only in the audit. */
  final List<String> warnings = new ArrayList<>();

  final List<String> findings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  final List<String> fencesHeld = new ArrayList<>();

  @Nullable String label;
  ServerFacts facts = ServerFacts.UNKNOWN;
  @Nullable SweepRecord sweep;
  @Nullable TestReceipt receipt;

  /** The series to judge instead of the rows, or null. A finished sweep is judged by its winner. */
  @Nullable List<Series> series;

  ParsedFile(FileKind kind) {
    this.kind = kind;
  }

  static ParsedFile of(FileKind kind, Stream<ParsedRow> rows) {
    ParsedFile parsed = new ParsedFile(kind);
    rows.forEach(parsed::add);
    return parsed;
  }

  ParsedRow add(ParsedRow entry) {
    entries.add(entry);
    entry.number = entries.size();
    FileLimits.requireRows(entries.size());
    return entry;
  }

  /** Adds an audit finding that is also shown as a warning beside the figures. */
  void distrust(String why) {
    findings.add(why);
    warnings.add(why);
  }

  /** Keeps the rows that hold each of these texts, as whole words. */
  void keepOnly(List<String> texts) {
    if (texts.isEmpty() || receipt != null) {
      return;
    }
    List<Pattern> wanted = texts.stream().map(ParsedFile::wholeWords).toList();
    entries.removeIf(
        entry -> {
          String words = words(entry);
          return !wanted.stream().allMatch(pattern -> pattern.matcher(words).find());
        });
    series = null;
    if (entries.isEmpty()) {
      throw new BadFile(
          "no row holds %s. The show command lists the rows; select by words of their labels."
              .formatted(
                  ResultPhrases.list(texts.stream().map(text -> '"' + text + '"').toList())));
    }
  }

  /** A decimal point is no word boundary: 7B does not match 1.7B, nor "rate 1" "rate 1.5". */
  private static Pattern wholeWords(String text) {
    return Pattern.compile(
        "(?<!\\w)(?!(?<=\\d\\.)\\d)" + Pattern.quote(text.strip()) + "(?!\\w|(?<=\\d)\\.\\d)",
        Pattern.CASE_INSENSITIVE);
  }

  private String words(ParsedRow entry) {
    StringBuilder words = new StringBuilder("row " + entry.number + "\n" + entry.name);
    entry.settings.forEach(
        (key, value) -> {
          words.append('\n').append(key).append('=').append(value);
          if (kind == FileKind.LLAMA_BENCH) {
            words.append('\n').append(MarkdownTables.columnOf(key)).append('=').append(value);
          }
        });
    return words.toString();
  }

  ResultFile describe(Path path) {
    if (receipt != null) {
      return ReceiptReader.describe(path, receipt);
    }
    Map<ParsedRow, String> labels = RowLabels.of(entries, sweep == null);
    return new ResultFile(
        path,
        kind.id,
        label == null ? String.valueOf(path.getFileName()) : label,
        entries.stream().map(entry -> row(entry, requireNonNull(labels.get(entry)))).toList(),
        series == null ? RowsToSeries.of(entries, labels) : series,
        facts,
        List.copyOf(fencesHeld),
        settings(),
        List.copyOf(warnings),
        null,
        sweep);
  }

  private static ResultFile.Row row(ParsedRow entry, String label) {
    List<String> remarks = Stream.concat(entry.faults.stream(), entry.notes.stream()).toList();
    return new ResultFile.Row(
        label,
        entry.context,
        entry.concurrency,
        entry.figures.keySet().stream()
            .collect(toMap(metric -> metric, metric -> requireNonNull(entry.value(metric)))),
        remarks.isEmpty() ? null : String.join("; ", remarks),
        entry.scatter());
  }

  private Map<String, String> settings() {
    Map<String, Set<String>> values = new LinkedHashMap<>();
    for (ParsedRow entry : entries) {
      entry.settings.forEach(
          (key, value) -> values.computeIfAbsent(key, any -> new LinkedHashSet<>()).add(value));
    }
    Map<String, String> settings = new LinkedHashMap<>();
    values.forEach((key, distinct) -> settings.put(key, ResultPhrases.list(List.copyOf(distinct))));
    return settings;
  }
}
