package dev.tokenband.internal.run.answers;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one server has answered so far. Questions come in sets, each with new ones.
 *
 * @param experts whether the model is a mixture of experts; null where that is not known
 * @param textCharacters the length of the text before the questions at depth; 0 where there are
 *     none
 * @param plain whether the questions were asked without the chat template
 */
public record AnswerSheet(
    int schemaVersion,
    Setup.Model model,
    @Nullable Boolean experts,
    int sets,
    int textCharacters,
    boolean plain,
    List<Entry> entries) {
  private static final int SCHEMA_VERSION = 1;

  public AnswerSheet {
    requireNonNull(model);
    entries = List.copyOf(entries);
  }

  /** {@code question} is ours in words, or the place of a user's request in its file. */
  public record Entry(AnswerRecord.Place place, String question, Answer answer) {
    public Entry {
      requireNonNull(place);
      requireNonNull(question);
      requireNonNull(answer);
    }
  }

  static AnswerSheet blank(RunningServer server) {
    return blank(server.setup().model(), server.hasExperts().orElse(null));
  }

  static AnswerSheet blank(Setup.Model model, @Nullable Boolean experts) {
    Setup.Model portable = new Setup.Model(model.name(), null, null, null, model.fingerprint());
    return new AnswerSheet(SCHEMA_VERSION, portable, experts, 0, 0, false, List.of());
  }

  AnswerSheet withSet(List<Entry> more, int characters, boolean asText) {
    return new AnswerSheet(
        schemaVersion,
        model,
        experts,
        sets + 1,
        characters,
        asText,
        Stream.concat(entries.stream(), more.stream()).toList());
  }

  Optional<Answer> answerTo(AnswerRecord.Place place, String question) {
    return entries.stream()
        .filter(entry -> entry.place == place && entry.question.equals(question))
        .map(Entry::answer)
        .findFirst();
  }

  /** By their weights where those are known, and else by their names without folders. */
  boolean isOfAnotherModelThan(AnswerSheet other) {
    return (model.fingerprint() != null && other.model.fingerprint() != null)
        ? !model.fingerprint().equals(other.model.fingerprint())
        : !bareName().equals(other.bareName());
  }

  private String bareName() {
    return model.name().replaceFirst(".*[/\\\\](?=.)", "");
  }

  /** Leaves out the answers to a user's own requests. */
  public void write(Path file) {
    List<Entry> ours =
        entries.stream().filter(each -> each.place != AnswerRecord.Place.OWN).toList();
    Disk.createFolder(Disk.folderOf(file));
    Disk.replace(
        file,
        Json.line(new AnswerSheet(schemaVersion, model, experts, sets, textCharacters, plain, ours))
            + "\n");
  }

  /** Empty where there is no such file. */
  public static Optional<AnswerSheet> read(Path file) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    String name = "The answers in " + UserPaths.shown(file);
    try {
      AnswerSheet sheet = Json.MAPPER.readValue(file.toFile(), AnswerSheet.class);
      Require.that(
          sheet != null && sheet.schemaVersion == SCHEMA_VERSION,
          name + " are in a format that this version does not know. Record them again.");
      return Optional.ofNullable(sheet);
    } catch (JsonProcessingException damaged) {
      throw new TokenbandException(
          name + " are damaged. Restore the file, or record it again.", damaged);
    } catch (IOException e) {
      throw TokenbandException.cannot("read " + file, e);
    }
  }
}
