package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TextTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The file of recorded baselines; docs/file-formats.md describes each key. */
public record BaselineFile(int schemaVersion, String kind, List<Entry> entries) {
  private static final int SCHEMA_VERSION = 2;
  private static final String KIND = "tokenband-baseline";
  private static final Comparator<Entry> ORDER =
      Comparator.comparing(Entry::test)
          .thenComparing(Entry::invocation)
          .thenComparing(entry -> entry.machine().kind())
          .thenComparing(entry -> entry.setup().model().name())
          .thenComparing(Entry::workload)
          .thenComparing(
              entry -> entry.setup().facts().contextPerSlot(),
              Comparator.nullsFirst(Comparator.naturalOrder()));

  /**
   * One test on one kind of machine.
   *
   * @param keyVersion how its key is spelt; null in the entries of 0.1.0 and 0.2.0
   * @param recorded the day, in UTC
   * @param acceptance the share of drafted tokens that was accepted
   */
  public record Entry(
      String test,
      String invocation,
      String workload,
      @Nullable Integer keyVersion,
      String recorded,
      List<Figures> figures,
      @Nullable Double acceptance,
      Setup setup,
      Machine machine) {}

  /** One cell's median in each server start. */
  public record Figures(
      Metric metric,
      int context,
      int concurrency,
      @Nullable Double rate,
      @Nullable String part,
      List<Double> starts) {
    public Cell cell() {
      return new Cell(metric, context, concurrency, rate, part);
    }
  }

  /** The entries, none where the file is absent or blank; empty where it is of another kind. */
  public static Optional<List<Entry>> read(Path file) {
    if (Files.notExists(file) || (Files.isRegularFile(file) && file.toFile().length() == 0)) {
      return Optional.of(List.of());
    }
    try {
      String text = SavedText.of(file);
      if (text.lines().anyMatch(line -> line.startsWith("<<<<<<< "))) {
        throw new BadFile(
            "it holds a merge conflict. Keep the entries of both sides, or record again.");
      }
      List<JsonNode> values = JsonValues.in(text);
      if (values.stream().noneMatch(value -> value.path("kind").asText().equals(KIND))) {
        return Optional.empty();
      }
      if (values.size() > 1) {
        throw new BadFile("it holds several files in one. Move all entries into one list.");
      }
      ReceiptReader.requireVersion(values.get(0).path("schema_version"), SCHEMA_VERSION);
      List<Entry> entries = StrictBinder.bind(values.get(0), BaselineFile.class, "").entries();
      check(entries);
      return Optional.of(entries);
    } catch (BadFile e) {
      throw e.in(file);
    }
  }

  private static void check(List<Entry> entries) {
    Set<Entry> keys = new TreeSet<>(ORDER);
    for (Entry entry : entries) {
      String place = "the entry of " + TextTable.oneLine(entry.test());
      if (!keys.add(entry)) {
        throw new BadFile(place + " is there twice for one machine. Remove the older one.");
      }
      for (Figures figures : entry.figures()) {
        if (figures.starts().size() < 2
            || figures.context() < 0
            || figures.concurrency() < 0
            || !figures.starts().stream().allMatch(value -> value > 0 && value < 1e12)) {
          throw new BadFile(
              "%s needs several positive figures for %s. Remove the entry, and record it again."
                  .formatted(place, figures.cell().describe()));
        }
      }
    }
  }

  /** Writes atomically and in a fixed order, so that a diff shows only what was recorded. */
  public static void write(Path file, List<Entry> entries) {

    JsonNode tree =
        Json.MAPPER.valueToTree(
            new BaselineFile(SCHEMA_VERSION, KIND, entries.stream().sorted(ORDER).toList()));
    dropNulls(tree);
    Disk.replace(file, Json.pretty(tree));
  }

  private static void dropNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.properties().removeIf(field -> field.getValue().isNull());
    }
    node.forEach(BaselineFile::dropNulls);
  }
}
