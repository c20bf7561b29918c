package dev.tokenband.internal.measure.requestfile;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.support.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Turns one JSON object into a row, by the layout that its keys show. */
final class JsonLayouts {
  private static final Map<String, String> SHARE_GPT_ROLES =
      Map.of(
          "human", "user",
          "user", "user",
          "system", "system",
          "gpt", "assistant",
          "assistant", "assistant",
          "chatgpt", "assistant",
          "bing", "assistant",
          "bard", "assistant");
  private static final List<String> MEDIA =
      List.of("image", "images", "audio", "audios", "video", "videos");
  private static final List<String> AIPERF_TEXTS = List.of("text", "texts", "text_input");

  private final ObjectNode object;
  private final long line;
  private final Departures departures;

  JsonLayouts(ObjectNode object, long line, Departures departures) {
    this.object = object;
    this.line = line;
    this.departures = departures;
  }

  /** Empty for a row that is left out. */
  Optional<Row> read() {
    requireNoMedia(object);
    BadRow.unless(
        !object.has("parent_chat_id"),
        "is from a Bailian trace, whose times are seconds and whose blocks have 16 tokens. Convert it to Mooncake's layout: milliseconds, a hash for every 512 tokens, and no parent_chat_id.");
    Duration time = RowValues.time(object);
    if (Stream.concat(Stream.of(object), object.path("turns").valueStream())
        .anyMatch(turn -> turn.path("delay").asDouble() > 0)) {
      departures.add(Departures.Kind.DELAY, line);
    }
    if (object.hasNonNull("session_id") && !object.hasNonNull("turns")) {
      departures.add(Departures.Kind.SESSION, line);
    }
    if (object.hasNonNull("input_length")) {
      return mooncake().map(lengths -> new Row(line, time, List.of(), lengths));
    }
    List<Row.Turn> turns = turns();
    if (turns.isEmpty()) {
      departures.add(Departures.Kind.NO_QUESTION, line);
      return Optional.empty();
    }
    Duration began = time == null ? RowValues.time(object.path("turns").path(0)) : time;
    return Optional.of(new Row(line, began, turns, null));
  }

  private List<Row.Turn> turns() {
    if (object.hasNonNull("body")) {
      return List.of(RequestBodies.ofBatchLine(object));
    }
    if (object.hasNonNull("conversations")) {
      return shareGpt();
    }
    JsonNode questions = object.path("turns");
    if (questions.isArray() && questions.valueStream().allMatch(JsonNode::isTextual)) {
      // MT-Bench lists only what the user says.
      return questions
          .valueStream()
          .map(text -> chat(List.of(Prompt.message("user", text.asText())), 0, Json.object()))
          .toList();
    }
    if (object.hasNonNull("turns")) {
      return aiperf(RowValues.objects(object, "turns"));
    }
    if (object.hasNonNull("messages")
        || (object.hasNonNull("prompt") && RequestBodies.isBody(object))) {
      return List.of(RequestBodies.of(object.without(List.of("timestamp", "session_id", "delay"))));
    }
    if (object.hasNonNull("prompt")) {
      List<JsonNode> question = List.of(Prompt.message("user", RowValues.text(object, "prompt")));
      return List.of(chat(question, RowValues.tokens(object, "output_tokens"), Json.object()));
    }
    BadRow.unless(
        AIPERF_TEXTS.stream().anyMatch(object::hasNonNull),
        "has an unknown layout, with none of the keys messages, body, prompt, conversations, text, turns and input_length. "
            + RowReader.LAYOUTS);
    return aiperf(List.of(object));
  }

  private static Row.Turn chat(List<JsonNode> messages, int tokens, ObjectNode fields) {
    return new Row.Turn(List.copyOf(messages), "", tokens, fields, false);
  }

  /**
   * An answer in the file gives only the length: the server's own goes into the history. Many
   * templates refuse a chat unless the user begins and the roles alternate.
   */
  private List<Row.Turn> shareGpt() {
    List<Row.Turn> turns = new ArrayList<>();
    Map<String, StringJoiner> unsent = new LinkedHashMap<>();
    boolean opensWithAnswer = false;
    for (JsonNode entry : RowValues.objects(object, "conversations")) {
      String role = SHARE_GPT_ROLES.get(entry.path("from").asText().toLowerCase(Locale.ROOT));
      if (role == null) {
        throw new BadRow("has a turn from an unknown speaker. Set from to human, gpt or system.");
      }
      String text = RowValues.text(entry, "value");
      if (!role.equals("assistant")) {
        unsent.computeIfAbsent(role, any -> new StringJoiner("\n\n")).add(text);
      } else if (unsent.containsKey("user")) {
        turns.add(question(unsent, Math.max(1, Row.Turn.likelyTokens(text))));
        unsent.clear();
      } else {
        opensWithAnswer |= turns.isEmpty();
      }
    }
    if (unsent.containsKey("user")) {
      turns.add(question(unsent, 0));
    }
    if (opensWithAnswer && !turns.isEmpty()) {
      departures.add(Departures.Kind.OPENING_ANSWER, line);
    }
    return turns;
  }

  private static Row.Turn question(Map<String, StringJoiner> textsByRole, int answerTokens) {
    List<JsonNode> messages = new ArrayList<>();
    textsByRole.forEach((role, text) -> messages.add(Prompt.message(role, text.toString())));
    return chat(messages, answerTokens, Json.object());
  }

  private static List<Row.Turn> aiperf(List<JsonNode> entries) {
    List<Row.Turn> turns = new ArrayList<>();
    List<JsonNode> unsent = new ArrayList<>();
    for (JsonNode entry : entries) {
      requireNoMedia(entry);
      String role = entry.path("role").asText("user");
      unsent.add(Prompt.message(role, aiperfText(entry)));
      if (!role.equals("system")) {
        ObjectNode fields = RequestBodies.extraFields(entry.path("extra"));
        turns.add(chat(unsent, RowValues.tokens(entry, "output_length"), fields));
        unsent.clear();
      }
    }
    return turns;
  }

  private static String aiperfText(JsonNode entry) {
    if (!entry.hasNonNull("texts")) {
      return RowValues.text(entry, entry.hasNonNull("text_input") ? "text_input" : "text");
    }
    List<JsonNode> parts =
        entry
            .path("texts")
            .valueStream()
            .flatMap(
                part -> part.isObject() ? part.path("contents").valueStream() : Stream.of(part))
            .toList();
    BadRow.unless(
        !parts.isEmpty() && parts.stream().allMatch(JsonNode::isTextual),
        "has no text under texts. Give a list of strings.");
    return parts.stream().map(JsonNode::asText).collect(joining("\n"));
  }

  private static void requireNoMedia(JsonNode entry) {
    BadRow.unless(
        MEDIA.stream().map(entry::path).allMatch(JsonLayouts::isBlank),
        "names an image, audio or video file, which is not sent. Remove it, or give the request as OpenAI messages with a data: URL.");
  }

  /** A table that is exported as JSON has every column in every row, empty where it is unused. */
  private static boolean isBlank(JsonNode value) {
    return value.isEmpty() && value.asText("").isEmpty();
  }

  private Optional<Row.Lengths> mooncake() {
    if (object.path("output_length").asText().equals("0")) {
      departures.add(Departures.Kind.FAILED, line);
      return Optional.empty();
    }
    int input = RowValues.tokens(object, "input_length");
    int output = RowValues.tokens(object, "output_length");
    BadRow.unless(output > 0, "has no output_length. Give the answer's tokens.");
    JsonNode ids = object.path("hash_ids");
    BadRow.unless(
        !object.hasNonNull("hash_ids")
            || (ids.isArray() && ids.valueStream().allMatch(JsonNode::isIntegralNumber)),
        "has bad hash_ids. Give a list of whole numbers.");
    BadRow.unless(
        (ids.size() - 1L) * Row.Lengths.BLOCK_TOKENS < input,
        "has %s hash_ids for %s tokens. Give one for each block of 512 tokens."
            .formatted(ids.size(), input));
    return Optional.of(
        new Row.Lengths(input, output, ids.valueStream().map(JsonNode::asLong).toList()));
  }
}
