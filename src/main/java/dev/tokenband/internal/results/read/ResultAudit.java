package dev.tokenband.internal.results.read;

import dev.tokenband.internal.support.TextTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Whether a result file can be trusted.
 *
 * @param findings reasons not to trust it
 * @param notes what else a reader of its figures should know
 */
public record ResultAudit(String kind, List<String> findings, List<String> notes) {
  /** How far repeats may lie apart. Runs on a shared machine differ by 10% with no fault. */
  static final double DISAGREEMENT = 0.15;

  public static ResultAudit of(Path file) {
    return ResultFiles.reading(file, ResultAudit::of);
  }

  private static ResultAudit of(ParsedFile parsed) {

    if (parsed.receipt != null) {
      ReceiptAudit.add(parsed.receipt, parsed);
    }
    List<String> findings = new ArrayList<>(RepeatAudit.findings(parsed.entries));
    findings.addAll(byText(parsed.entries, entry -> entry.faults));
    findings.addAll(parsed.findings);
    List<String> notes = new ArrayList<>(byText(parsed.entries, ResultAudit::notes));
    notes.addAll(parsed.notes);
    return new ResultAudit(parsed.kind.id, oneLineEach(findings), oneLineEach(notes));
  }

  private static List<String> notes(ParsedRow entry) {
    List<String> notes = new ArrayList<>(entry.notes);
    if (entry.figures.values().stream().anyMatch(figure -> figure.count() == 1)) {
      notes.add("a single sample, so its noise is unknown");
    }
    return notes;
  }

  /** Says each thing once, with all the rows that it holds for. */
  private static List<String> byText(
      List<ParsedRow> entries, Function<ParsedRow, List<String>> texts) {
    Map<String, List<ParsedRow>> rows = new LinkedHashMap<>();
    for (ParsedRow entry : entries) {
      texts.apply(entry).forEach(t -> rows.computeIfAbsent(t, any -> new ArrayList<>()).add(entry));
    }
    return rows.entrySet().stream()
        .map(said -> ResultPhrases.rows(said.getValue()) + ": " + said.getKey())
        .toList();
  }

  private static List<String> oneLineEach(List<String> texts) {
    return texts.stream().map(TextTable::oneLine).distinct().toList();
  }
}
