package dev.tokenband.internal.run.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps every answer of a {@link TrialRunner} on disk. After a kill, the search runs again from its
 * start and gets the kept answers back, so it reaches the same state without starting a server.
 */
public final class SweepJournal implements TrialRunner {
  public static final String FILE_NAME = "sweep-journal.jsonl";
  private static final int SCHEMA_VERSION = 1;

  private final TrialRunner runner;
  private final Path file;
  private final StringBuilder replayed = new StringBuilder();
  private final Deque<JsonNode> kept = new ArrayDeque<>();
  private boolean live;

  /** {@code identity} stands for the binary, the model and the plan; only its hash is stored. */
  public SweepJournal(TrialRunner runner, Path file, String identity, Progress progress) {
    this.runner = runner;
    this.file = file;
    String header =
        Json.line(
            Json.object()
                .put("schema_version", SCHEMA_VERSION)
                .put("identity", Hashes.sha256(identity)));
    replayed.append(header).append('\n');
    List<String> lines = read(file);
    if (!lines.isEmpty() && lines.get(0).equals(header)) {
      keep(lines.subList(1, lines.size()));
      if (resumes()) {
        progress.say(
            "Sweep resumes from " + UserPaths.shown(file) + ". Delete that file to start over.");
      }
    } else if (!lines.isEmpty()) {
      progress.say("Sweep starts over: the unfinished one had another binary, model or plan.");
    }
  }

  @Override
  public Trial measure(int row, List<String> flags, DoublePredicate hopeless) {
    return answer(
        List.of("measure", row, flags), Trial.class, () -> runner.measure(row, flags, hopeless));
  }

  /** One entry for all the trials, so that a journal replays however many there were. */
  @Override
  public Trial measureUntil(int row, List<String> flags, Predicate<Trial> settled, double seconds) {
    return answer(
        List.of("measure", row, flags),
        Trial.class,
        () -> runner.measureUntil(row, flags, settled, seconds));
  }

  @Override
  public CandidateComparison compare(
      int row,
      List<String> challenger,
      List<String> incumbent,
      boolean mayDrop,
      double budgetSeconds) {
    return answer(
        List.of("duel", row, challenger, incumbent),
        CandidateComparison.class,
        () -> runner.compare(row, challenger, incumbent, mayDrop, budgetSeconds));
  }

  @Override
  public FreeMemory memory() {
    return answer(List.of("memory"), FreeMemory.class, runner::memory);
  }

  @Override
  public void pause(double seconds) {
    if (!resumes()) {
      runner.pause(seconds);
    }
  }

  /** Whether there are kept answers still to be given. */
  public boolean resumes() {
    return !kept.isEmpty();
  }

  /** Forgets the sweep, so that the next one is measured anew. */
  public void finish() {
    Disk.deleteTree(file);
  }

  private <T extends Record> T answer(List<Object> question, Class<T> type, Supplier<T> ask) {
    String hash = Hashes.sha256(Json.line(question));
    JsonNode entry = kept.poll();
    if (entry != null && entry.path("question").asText().equals(hash)) {
      Optional<T> answer = checked(entry, type);
      if (answer.isPresent()) {
        replayed.append(Json.line(entry)).append('\n');
        return answer.get();
      }
    }
    if (!live) {
      live = true;
      kept.clear();
      Disk.replace(file, replayed.toString());
    }
    T answer = ask.get();
    ObjectNode line =
        Json.object().put("question", hash).put("check", Hashes.sha256(Json.line(answer)));
    Disk.append(file, Json.line(line.putPOJO("answer", answer)) + "\n");
    return answer;
  }

  /** Empty for an answer that was damaged, or written in another shape. */
  private static <T extends Record> Optional<T> checked(JsonNode entry, Class<T> type) {
    try {
      return Optional.ofNullable(Json.MAPPER.treeToValue(entry.path("answer"), type))
          .filter(answer -> Hashes.sha256(Json.line(answer)).equals(entry.path("check").asText()));
    } catch (JsonProcessingException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  private void keep(List<String> lines) {
    try {
      for (String line : lines) {
        kept.add(Json.parse(line));
      }
    } catch (JsonProcessingException cutShort) {
      // The kill came in the middle of this line; its question is asked again.
    }
    // Failures at the end may not be the flags' fault: Ctrl-C can end a server just before the JVM,
    // and a machine on which nothing ran may have been mended. So keep all up to the last success.
    while (!kept.isEmpty() && !kept.getLast().at("/answer/failure").isNull()) {
      kept.removeLast();
    }
  }

  private static List<String> read(Path file) {
    try {
      return Files.exists(file)
          ? new String(Files.readAllBytes(file), UTF_8).lines().toList()
          : List.of();
    } catch (IOException e) {
      throw TokenbandException.cannot("read " + file, e);
    }
  }
}
