package dev.tokenband.internal.run.compare;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JavaType;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Keeps the starts of an unfinished comparison or search on disk, a line for each as it ends. */
public final class StartJournal<S> {
  public static final String FILE_NAME = "comparison-starts.jsonl";
  private static final int SCHEMA_VERSION = 1;

  private final Path file;
  private final String identity;
  private final JavaType lineType;

  /** Starts that were up together share a line, so that a kill cannot part them. */
  private record Line<S>(int schemaVersion, String identity, String check, List<S> starts) {}

  /** {@code identity} stands for all that the starts depend on; only its hash is stored. */
  public StartJournal(Path file, String identity, Class<S> type) {
    lineType = Json.MAPPER.getTypeFactory().constructParametricType(Line.class, type);
    this.file = file;
    this.identity = Hashes.sha256(identity);
  }

  /**
   * Those of this very comparison, up to the first line that a kill has cut short or an edit has
   * changed.
   */
  public List<S> read() {
    List<Line<S>> lines =
        KernelFiles.read(file)
            .lines()
            .map(this::sound)
            .takeWhile(Optional::isPresent)
            .flatMap(Optional::stream)
            .toList();
    if (lines.isEmpty()) {
      delete();
    } else {
      Disk.replace(file, lines.stream().map(line -> Json.line(line) + "\n").collect(joining()));
    }
    return lines.stream().flatMap(line -> line.starts.stream()).toList();
  }

  private Optional<Line<S>> sound(String text) {
    try {
      return Optional.ofNullable(Json.MAPPER.<Line<S>>readValue(text, lineType))
          .filter(line -> line.starts != null && line.equals(line(line.starts)));
    } catch (JsonProcessingException damaged) {
      return Optional.empty();
    }
  }

  private Line<S> line(List<S> starts) {
    return new Line<>(SCHEMA_VERSION, identity, Hashes.sha256(Json.line(starts)), starts);
  }

  public void append(List<S> starts) {
    Disk.append(file, Json.line(line(starts)) + "\n");
  }

  public void delete() {
    Disk.deleteTree(file);
  }
}
