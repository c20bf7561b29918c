package dev.tokenband.internal.results.read;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads result files, ours and other tools', recognising each by its content. */
public final class ResultFiles {
  private record Reader(
      Predicate<SourceRecord> recognises, Function<List<SourceRecord>, ParsedFile> read) {}

  /** Ours come first, since they keep the keys of the files that they are modelled on. */
  private static final List<Reader> READERS =
      List.of(
          new Reader(RegistryReader::recognises, RegistryReader::read),
          new Reader(ReceiptReader::recognises, ReceiptReader::read),
          new Reader(SweepFileReader::recognises, SweepFileReader::read),
          new Reader(FencedReceiptReader::recognises, FencedReceiptReader::read),
          new Reader(TuningSweepReader::recognises, TuningSweepReader::read),
          new Reader(LlamaBenchReader::recognises, LlamaBenchReader::read),
          new Reader(VllmBenchReader::recognises, VllmBenchReader::read),
          new Reader(BatchedBenchReader::recognises, BatchedBenchReader::read),
          new Reader(BatchedBenchReader::recognisesSweep, BatchedBenchReader::read),
          new Reader(GuideLlmReader::recognises, GuideLlmReader::read),
          new Reader(AiPerfReader::recognises, AiPerfReader::read),
          new Reader(LlamaBenchyTables::recognises, LlamaBenchyTables::readRows),
          new Reader(LlamaBenchyReader::recognises, LlamaBenchyReader::read));

  private ResultFiles() {}

  /** Throws a {@link TokenbandException} that names the file, the place and the fix. */
  public static ResultFile read(Path file) {
    return read(file, List.of());
  }

  /**
   * Reads only the rows that hold each of the texts in {@code only}: words of a label, a setting
   * such as {@code n_threads=8}, or {@code row 16}. Our receipts have one set-up, and stay whole.
   */
  public static ResultFile read(Path file, List<String> only) {
    return reading(
        file,
        parsed -> {
          parsed.keepOnly(only);
          return parsed.describe(file);
        });
  }

  /** The same as reading {@code file}, for a receipt that is already in memory. */
  public static ResultFile of(Path file, TestReceipt receipt) {
    return ReceiptReader.describe(file, receipt);
  }

  static <T> T reading(Path file, Function<ParsedFile, T> use) {
    try {
      return use.apply(parse(SavedText.of(file)));
    } catch (BadFile e) {
      throw e.in(file);
    } catch (OutOfMemoryError e) {
      // All that was read is garbage by now, so the JVM can go on.
      throw FileLimits.outOfMemory().in(file);
    }
  }

  private static ParsedFile parse(String text) {
    List<String> warnings = new ArrayList<>();
    if (text.indexOf('\uFFFD') >= 0) {
      warnings.add("Some characters are not UTF-8, and were replaced. Save the file as UTF-8.");
    }
    ParsedFile parsed = readRecords(records(text, warnings), warnings);
    if (parsed.entries.isEmpty() && parsed.receipt == null && parsed.findings.isEmpty()) {
      throw new BadFile("it has no rows. Check that the tool that writes it has finished.");
    }
    if (parsed.kind == FileKind.LLAMA_BENCH) {
      LlamaBenchReader.noticeErrors(text, parsed);
    }
    parsed.warnings.addAll(warnings);
    parsed.notes.addAll(warnings);
    return parsed;
  }

  /** The records in the first layout that the text has. */
  private static List<SourceRecord> records(String text, List<String> warnings) {
    List<Supplier<List<SourceRecord>>> layouts =
        List.of(
            () -> MarkdownTables.in(text, warnings),
            () -> BatchedBenchTables.in(text),
            () -> LlamaBenchyTables.in(text),
            () -> GuideLlmCsv.in(text),
            () -> AiPerfCsv.in(text),
            () -> CsvTables.in(text, warnings),
            () -> ServingSummaries.in(text),
            () -> jsonRecords(text));
    return layouts.stream()
        .map(Supplier::get)
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static List<SourceRecord> jsonRecords(String text) {
    List<JsonNode> nodes = JsonValues.in(text).stream().flatMap(ResultFiles::unwrap).toList();
    FileLimits.requireRows(nodes.size());
    return IntStream.range(0, nodes.size())
        .mapToObj(i -> new SourceRecord(nodes.get(i), "record " + (i + 1)))
        .toList();
  }

  /** An API's envelope holds one record, or a list of them. */
  private static Stream<JsonNode> unwrap(JsonNode node) {
    JsonNode data = node.path("data");
    return data.isArray() ? data.valueStream() : Stream.of(data.isObject() ? data : node);
  }

  private static ParsedFile readRecords(List<SourceRecord> records, List<String> warnings) {
    Reader reader = null;
    List<SourceRecord> known = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    for (SourceRecord record : records) {
      Reader its =
          READERS.stream().filter(r -> r.recognises().test(record)).findFirst().orElse(null);
      if (its == null) {
        unknown.add(record.place());
      } else if (reader == null || reader.equals(its)) {
        reader = its;
        known.add(record);
      } else {
        throw new BadFile(
            "%s is of another kind than %s. Keep each tool's results in a file of their own."
                .formatted(record.place(), known.get(0).place()));
      }
    }
    if (reader == null) {
      throw new BadFile(
          "it holds no known results. Name a receipt, a tuning or registry sweep, or the output of"
              + " llama-bench, llama-batched-bench, llama-sweep-bench, llama-benchy, vLLM, SGLang,"
              + " GuideLLM or AIPerf, with at least one row."
              + warnings.stream().limit(1).map(warning -> " " + warning).collect(joining()));
    }
    if (!unknown.isEmpty()) {
      warnings.add("Left out, as no result: " + ResultPhrases.list(unknown) + ".");
    }
    return reader.read().apply(known);
  }
}
