package dev.tokenband.internal.core.result;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Any result file, ours or another tool's, in one shape.
 *
 * @param kind such as tokenband-receipt, registry-sweep or llama-bench
 * @param rows the file's own rows, for tables
 * @param series the same figures by cell, for the judge
 * @param facts what the file proves about its server
 * @param settings what the file says about its set-up, for comparing two files
 * @param receipt the whole receipt, where the file is one of ours
 */
public record ResultFile(
    Path path,
    String kind,
    String label,
    List<Row> rows,
    List<Series> series,
    ServerFacts facts,
    List<String> fencesHeld,
    Map<String, String> settings,
    List<String> warnings,
    @Nullable TestReceipt receipt,
    @Nullable SweepRecord sweep) {

  /** One row. Null is what the file does not know; {@code decodeTokS} sums all streams. */
  public record Row(
      String label,
      @Nullable Integer contextTokens,
      @Nullable Integer concurrency,
      @Nullable Double decodeTokS,
      @Nullable Double decodeTokSPerStream,
      @Nullable Double prefillTokS,
      @Nullable Double ttftMs,
      @Nullable String note) {}
}
