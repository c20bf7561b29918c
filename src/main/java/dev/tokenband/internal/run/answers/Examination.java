package dev.tokenband.internal.run.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.AnswerRecord.Place;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.load.LoadThreads;
import dev.tokenband.internal.measure.scenario.FileReplay;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the same questions to each server, one server at a time. Two answers are later compared up
 * to their first difference, so many short answers say more than a few long ones.
 */
public final class Examination {
  static final int MOST_SETS = 3;

  private static final int ANSWER_TOKENS = 20;
  private static final int BRIEF_ANSWER_TOKENS = 12;
  private static final int SHORT_CHATS = 10;
  private static final int FEW = 5;
  private static final int ENDINGS = 3;
  private static final int LEAST_STREAMS = 4;
  private static final int MOST_STREAMS = 32;
  private static final int LEAST_DEPTH = 512;

  /** For the template, the question and the answer. */
  private static final int ROOM_AT_DEPTH = 96;

  /** The first part of a text may have fewer tokens to the character than the rest. */
  private static final double SURE_SHARE = 0.97;

  private final int depth;
  private final int streams;
  private final ObjectNode fields;
  private final @Nullable FileReplay file;
  private @Nullable List<Request> rows;
  private int textCharacters;
  private boolean plain;

  /** {@code fields} go with each request. */
  public Examination(int depth, int streams, ObjectNode fields, @Nullable FileReplay file) {
    this.depth = depth;
    this.streams = Math.min(MOST_STREAMS, Math.max(LEAST_STREAMS, streams));
    this.fields = fields;
    this.file = file;
  }

  /** At the depth and the load of those experiments, and with their file of requests. */
  public static Examination like(List<Experiment> work, ObjectNode fields) {
    return new Examination(
        work.stream().mapToInt(each -> each.scenario().longestPrompt()).max().orElse(0),
        work.stream().mapToInt(each -> each.load().streams()).max().orElse(1),
        fields,
        work.get(0).scenario() instanceof FileReplay replay ? replay : null);
  }

  /** For a server that is to be held against a sheet of an earlier run. */
  void repeat(AnswerSheet earlier) {
    textCharacters = earlier.textCharacters();
    plain = earlier.plain();
  }

  /** For answers that must hold on other days too. */
  public void avoidDates(InferenceClient client) {
    plain = client.datesItsChats();
  }

  private Prompt promptOf(Chat chat) {
    return plain ? chat.asText() : chat.prompt();
  }

  /** That sheet with its next set, in those places. */
  AnswerSheet extend(AnswerSheet sheet, InferenceClient client, Set<Place> places) {
    int set = sheet.sets();
    List<AnswerSheet.Entry> entries = new ArrayList<>();
    // Cached turns come before the same chats are read whole, which would fill the cache.
    for (Place place :
        List.of(Place.CACHED, Place.SHORT, Place.ENDING, Place.BATCH, Place.DEPTH, Place.OWN)) {
      if (places.contains(place)) {
        entries.addAll(
            switch (place) {
              case CACHED -> each(chats(set, FEW), chat -> cached(client, chat));
              case SHORT -> each(chats(set, SHORT_CHATS), chat -> fresh(client, place, chat));
              case ENDING ->
                  each(
                      numbers(set * ENDINGS, ENDINGS).map(Chat::withABriefAnswer).toList(),
                      chat -> fresh(client, place, chat));
              case BATCH -> inBatches(client, chats(set, Math.max(streams, 2 * LEAST_STREAMS)));
              case DEPTH -> atDepth(client, set);
              case OWN -> own(client, set);
            });
      }
    }
    return sheet.withSet(entries, textCharacters, plain);
  }

  private static Stream<Integer> numbers(int first, int count) {
    return IntStream.range(first, first + count).boxed();
  }

  private static List<Chat> chats(int set, int count) {
    return numbers(set * MOST_STREAMS, count).map(Chat::followUp).toList();
  }

  private static <T> List<AnswerSheet.Entry> each(
      List<T> questions, Function<T, Optional<AnswerSheet.Entry>> ask) {
    return questions.stream().map(ask).flatMap(Optional::stream).toList();
  }

  private Optional<AnswerSheet.Entry> fresh(InferenceClient client, Place place, Chat chat) {
    int tokens = place == Place.ENDING ? BRIEF_ANSWER_TOKENS : ANSWER_TOKENS;
    return client
        .answer(new Request(promptOf(chat), tokens, false).withFields(fields))
        .map(answer -> new AnswerSheet.Entry(place, chat.question(), answer));
  }

  private Optional<Answer> asDeployed(InferenceClient client, Chat chat, int tokens) {
    return client.answer(
        Request.asDeployed(promptOf(chat), tokens, Request.Reuse.NONE).withFields(fields));
  }

  private Optional<AnswerSheet.Entry> cached(InferenceClient client, Chat chat) {
    var unused = asDeployed(client, chat.firstTurn(), 1);
    return asDeployed(client, chat, ANSWER_TOKENS)
        .map(answer -> new AnswerSheet.Entry(Place.CACHED, chat.question(), answer));
  }

  /** Also without a load, since batches show how much the reference's own rounding matters. */
  private List<AnswerSheet.Entry> inBatches(InferenceClient client, List<Chat> chats) {
    if (Objects.equals(client.capacity().streams(), 1)) {
      return List.of();
    }
    List<Callable<Optional<AnswerSheet.Entry>>> requests = new ArrayList<>();
    chats.forEach(chat -> requests.add(() -> fresh(client, Place.BATCH, chat)));
    // A context that suits the test may be too small for all of these at once.
    return LoadThreads.inParallel("asker", streams, requests).stream()
        .flatMap(Optional::stream)
        .filter(entry -> !entry.answer().equals(Answer.FAILED))
        .toList();
  }

  private List<AnswerSheet.Entry> atDepth(InferenceClient client, int set) {
    if (depth < LEAST_DEPTH || file != null) {
      return List.of();
    }
    if (textCharacters == 0) {
      // No tokenizer has much less than a character to the token, so this part fits.
      int part = depth / 2;
      int tokens =
          asDeployed(client, Chat.behindAText(part, 0), 1).map(Answer::promptTokens).orElse(0);
      textCharacters =
          tokens == 0 ? part : (int) (SURE_SHARE * part * (depth - ROOM_AT_DEPTH) / tokens);
    }
    return each(
        numbers(set * FEW, FEW).map(number -> Chat.behindAText(textCharacters, number)).toList(),
        chat ->
            asDeployed(client, chat, ANSWER_TOKENS)
                .map(answer -> new AnswerSheet.Entry(Place.DEPTH, chat.question(), answer)));
  }

  private List<AnswerSheet.Entry> own(InferenceClient client, int set) {
    if (rows == null) {
      rows = file == null ? List.of() : firstRows(client, file);
    }
    return each(
        rows.stream().skip((long) set * FEW).limit(FEW).toList(),
        row ->
            client
                .answer(
                    Request.asDeployed(
                            row.prompt(), Math.min(row.tokens(), ANSWER_TOKENS), Request.Reuse.NONE)
                        .withOrigin(row.origin())
                        .withFields(Json.object().setAll(row.fields()))
                        .withFields(fields))
                .map(
                    answer ->
                        new AnswerSheet.Entry(Place.OWN, String.valueOf(row.origin()), answer)));
  }

  /** Read once, since each client would mark them in its own way. */
  private static List<Request> firstRows(InferenceClient client, FileReplay file) {
    Scenario pass = file.forSample();
    try {
      return numbers(0, Math.min(MOST_SETS * FEW, file.scriptsPerSample()))
          .flatMap(row -> pass.script(client, new ScriptId(0, row, row, false)).next(null).stream())
          .toList();
    } finally {
      pass.endSample();
    }
  }
}
