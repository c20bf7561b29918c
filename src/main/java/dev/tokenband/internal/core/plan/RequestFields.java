package dev.tokenband.internal.core.plan;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The extra fields of a request, and what they mean for its measurement. */
public final class RequestFields {
  /** Fields that the measurement sets itself, and would no longer be able to verify. */
  private static final Set<String> RESERVED =
      Set.of(
          "prompt",
          "messages",
          "model",
          "stream",
          "stream_options",
          "n",
          "n_cmpl",
          "n_predict",
          "max_tokens",
          "max_completion_tokens",
          "cache_prompt",
          "return_tokens",
          "id_slot",
          "response_fields");

  /** llama.cpp's, vLLM's and SGLang's own names for a demand of JSON. */
  private static final List<String> JSON_SCHEMAS =
      List.of("/json_schema", "/guided_json", "/structured_outputs/json");

  private static final List<String> OTHER_CONSTRAINTS =
      List.of(
          "grammar",
          "structured_outputs",
          "guided_regex",
          "guided_choice",
          "guided_grammar",
          "regex",
          "ebnf");

  private RequestFields() {}

  /** Whether the measurement sets that field itself. */
  public static boolean isReserved(String name) {
    return RESERVED.contains(name);
  }

  /**
   * Whether the fields hold a grammar of some kind. Once it is complete it allows only the end of
   * the text, and llama-server aborts if ignore_eos forbids that too.
   */
  public static boolean canEndAnswer(JsonNode fields) {
    return offersTools(fields) || constrainsText(fields);
  }

  public static boolean constrainsText(JsonNode fields) {
    return demandsJson(fields)
        || hasResponseFormat(fields)
        || OTHER_CONSTRAINTS.stream().anyMatch(fields::hasNonNull);
  }

  /** Whether only the chat route honours them. */
  public static boolean needChatRoute(JsonNode fields) {
    return offersTools(fields) || hasResponseFormat(fields);
  }

  public static boolean offersTools(JsonNode fields) {
    return !fields.path("tools").isEmpty();
  }

  public static boolean demandsToolCall(JsonNode fields) {
    JsonNode choice = fields.path("tool_choice");
    return choice.asText().equals("required") || choice.has("function");
  }

  public static boolean demandsJson(JsonNode fields) {
    return fields.at("/response_format/type").asText().startsWith("json")
        || JSON_SCHEMAS.stream()
            .map(fields::at)
            .anyMatch(schema -> !schema.isMissingNode() && !schema.isNull());
  }

  private static boolean hasResponseFormat(JsonNode fields) {
    return !fields.at("/response_format/type").asText("text").equals("text");
  }

  static void validate(String request) {
    ObjectNode fields = parse(request);
    Require.that(
        !(canEndAnswer(fields) && fields.path("ignore_eos").asBoolean()),
        "@Workload request sets ignore_eos beside tools, a schema or a grammar, which can abort the server. Remove ignore_eos.");
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      Require.that(
          !RESERVED.contains(field.getKey()),
          "@Workload request sets \""
              + field.getKey()
              + "\", which the measurement controls. Remove it; use @Context and @Workload(tokens = ...) for the lengths.");
    }
  }

  static ObjectNode parse(String request) {
    String problem = "";
    try (JsonParser parser = Json.FACTORY.createParser(request)) {
      JsonNode value = Json.next(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "more text", parser.currentTokenLocation());
      }
      if (value instanceof ObjectNode fields) {
        return fields;
      }
    } catch (JsonProcessingException e) {
      problem =
          e.getLocation() == null
              ? " of a usual size (it is nested too deeply, or a value is too long)"
              : " (it breaks at column " + e.getLocation().getColumnNr() + ")";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throw new TokenbandException(
        "@Workload request is not a JSON object" + problem + ". Write it like {\"top_k\": 1}.");
  }
}
