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
import java.util.Map;
import java.util.Set;

/** The extra request fields of a workload. */
final class RequestFields {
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

  private RequestFields() {}

  static void validate(String request) {

    if (request.equals("{}")) {
      return; // The usual case need not wait for the JSON library to load.
    }
    for (Map.Entry<String, JsonNode> field : parse(request).properties()) {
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
      problem = " (it breaks at column " + e.getLocation().getColumnNr() + ")";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throw new TokenbandException(
        "@Workload request is not a JSON object" + problem + ". Write it like {\"top_k\": 1}.");
  }
}
