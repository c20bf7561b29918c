package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.client.Reply;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.ErrorEventException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one stream event, read without building a tree. One object serves a whole stream:
 * counts and times keep their latest value, and the text accumulates.
 */
final class Chunk {
  static final int ABSENT = -1;

  final StringBuilder text = new StringBuilder();
  final List<Integer> ids = new ArrayList<>();
  @Nullable String model;
  @Nullable String finishReason;
  int promptTokens = ABSENT;
  int outputTokens = ABSENT;
  int cachedTokens = ABSENT;
  int evaluatedTokens = ABSENT;
  int draftTokens = ABSENT;
  int draftAccepted = ABSENT;
  double prefillMs = ABSENT;
  double decodeMs = ABSENT;

  /** Whether the latest event had a choice that goes on, as opposed to a closing or usage event. */
  boolean midStream;

  /** Whether the events are those of the chat route. */
  boolean chat;

  boolean callsTool;

  private final StringBuilder content = new StringBuilder();
  private boolean hasProbabilities;
  private boolean isError;
  private @Nullable String reasoningField;

  /**
   * Takes in one event.
   *
   * @throws TokenbandException if it is no JSON object, or reports an error
   */
  void read(byte[] data, int offset, int length) {
    midStream = false;
    try (JsonParser json = Json.FACTORY.createParser(data, offset, length)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new JsonParseException(json, "not an object");
      }
      readObject(json, false);
    } catch (IOException e) {
      throw new TokenbandException(
          "The server sent a stream event that is no completion in JSON. Check that the URL names"
              + " an OpenAI-compatible API, and that no gateway rewrites its replies.");
    }
    if (isError) {
      throw new ErrorEventException(new String(data, offset, length, UTF_8));
    }
  }

  /** A field name means the same at every level that we enter, so one method reads them all. */
  private void readObject(JsonParser json, boolean nested) throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      if (value == JsonToken.VALUE_STRING) {
        readString(name, json);
      } else if (value.isNumeric()) {
        readNumber(name, json);
      } else if (value == JsonToken.START_OBJECT && isEntered(name)) {
        chat |= name.equals("delta");
        readObject(json, true);
      } else if (value == JsonToken.START_ARRAY && name.equals("choices")) {
        readChoices(json);
      } else if (value == JsonToken.START_ARRAY && name.equals("tool_calls")) {
        readToolCalls(json);
      } else if (value == JsonToken.START_ARRAY && name.equals("token_ids")) {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          ids.add(json.getIntValue());
        }
      } else {
        hasProbabilities |= value == JsonToken.START_OBJECT && name.equals("logprobs");
        json.skipChildren();
      }
      isError |= !nested && value != JsonToken.VALUE_NULL && name.equals("error");
    }
  }

  private static boolean isEntered(String name) {
    return switch (name) {
      case "delta", "usage", "prompt_tokens_details", "timings" -> true;
      default -> false;
    };
  }

  private void readChoices(JsonParser json) throws IOException {
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (json.currentToken() != JsonToken.START_OBJECT) {
        throw new JsonParseException(json, "not a choice");
      }
      readObject(json, true);
      midStream = finishReason == null;
    }
  }

  /** A call's name and arguments are generated like any other text, so they are timed like it. */
  private void readToolCalls(JsonParser json) throws IOException {
    JsonNode calls = Json.MAPPER.readTree(json);
    for (JsonNode call : calls) {
      callsTool = true;
      text.append(call.at("/function/name").asText(""))
          .append(call.at("/function/arguments").asText(""));
    }
  }

  private void readString(String name, JsonParser json) throws IOException {
    switch (name) {
      case "text", "content" -> {
        append(json);
        content.append(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
      }
      case "reasoning", "reasoning_content" -> {
        // Some releases send the same thought under both names.
        if (!name.equals(reasoningField) && reasoningField != null) {
          return;
        }
        reasoningField = json.getTextLength() > 0 ? name : reasoningField;
        append(json);
      }
      case "finish_reason" ->
          finishReason = json.getTextLength() > 0 ? json.getText() : finishReason;
      case "model" -> model = model == null ? json.getText() : model;
      case "object" -> isError |= json.getTextLength() == 5 && json.getText().equals("error");
      default -> {}
    }
  }

  private void append(JsonParser json) throws IOException {
    text.append(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
  }

  private void readNumber(String name, JsonParser json) throws IOException {
    switch (name) {
      // Ollama sends a usage of zeros until the end.
      case "prompt_tokens" -> promptTokens = unlessZero(json.getIntValue(), promptTokens);
      case "completion_tokens", "predicted_n" ->
          outputTokens = unlessZero(json.getIntValue(), outputTokens);
      case "cached_tokens" -> cachedTokens = json.getIntValue();
      case "prompt_n" -> evaluatedTokens = json.getIntValue();
      case "draft_n" -> draftTokens = json.getIntValue();
      case "draft_n_accepted" -> draftAccepted = json.getIntValue();
      case "prompt_ms" -> prefillMs = json.getDoubleValue();
      case "predicted_ms" -> decodeMs = json.getDoubleValue();
      default -> {}
    }
  }

  private static int unlessZero(int value, int before) {
    return value > 0 ? value : before;
  }

  Reply reply() {
    return new Reply(content.toString(), callsTool, hasProbabilities);
  }

  ServerReport report() {
    boolean derive = evaluatedTokens < 0 && cachedTokens >= 0 && promptTokens >= 0;
    return new ServerReport(
        model,
        known(promptTokens),
        known(derive ? Math.max(0, promptTokens - cachedTokens) : evaluatedTokens),
        null,
        known(outputTokens),
        prefillMs < 0 ? null : prefillMs,
        decodeMs < 0 ? null : decodeMs,
        known(draftTokens),
        known(draftAccepted),
        false,
        finishReason);
  }

  private static @Nullable Integer known(int value) {
    return value < 0 ? null : value;
  }
}
