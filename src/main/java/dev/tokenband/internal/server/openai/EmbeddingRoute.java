package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.List;

/** The bodies and replies of {@code /v1/embeddings} and {@code /v1/rerank}. */
final class EmbeddingRoute {
  private static final String QUERY = "Which passage is about the river?";

  private final Http http;
  private final ServedModel model;
  private final boolean rerank;
  private final ObjectNode fields;
  private final Duration patience;

  /** {@code fields} are the user's own, and go with each request. */
  EmbeddingRoute(
      Http http, ServedModel model, boolean rerank, ObjectNode fields, Duration patience) {
    this.http = http;
    this.model = model;
    this.rerank = rerank;
    this.fields = fields;
    this.patience = patience;
  }

  /**
   * @throws TokenbandException unless the reply has a result for each input, and a token count
   */
  Response send(List<String> inputs) {
    ObjectNode body = fields.deepCopy().put("model", model.name());
    if (rerank) {
      body.put("query", QUERY);
    }
    inputs.forEach(body.putArray(rerank ? "documents" : "input")::add);

    long sent = System.nanoTime();
    Http.Reply reply = http.post(path(), body, patience);
    long received = System.nanoTime();

    JsonNode json = reply.json();
    requireResults(json.path(rerank ? "results" : "data"), inputs.size());
    ServerReport report =
        new ServerReport(
            json.path("model").asText(null),
            tokens(json.path("usage")),
            null,
            null,
            0,
            null,
            null,
            null,
            null,
            false,
            null);
    return new Response(sent, received, received, 1, 0, 0, "", List.of(), report);
  }

  private String path() {
    return model.apiPath() + (rerank ? "/rerank" : "/embeddings");
  }

  private int tokens(JsonNode usage) {
    int tokens = usage.path("prompt_tokens").asInt(usage.path("total_tokens").asInt());
    if (tokens <= 0) {
      throw new TokenbandException(
          path()
              + " reported no token usage, so the inputs' length cannot be verified."
              + " Use a server that reports it, or go around a proxy that drops it.");
    }
    return tokens;
  }

  private void requireResults(JsonNode results, int inputs) {
    List<JsonNode> sound = results.valueStream().filter(this::isSound).toList();
    long answered =
        sound.stream()
            .map(result -> result.path("index").asInt(-1))
            .filter(index -> index >= 0 && index < inputs)
            .distinct()
            .count();
    if (answered != inputs) {
      throw new TokenbandException(
          "%s gave a usable %s for %s of %s inputs. Check the model, the server's log and @Workload request."
              .formatted(path(), rerank ? "score" : "vector", answered, inputs));
    }
  }

  /** A model that overflows gives nulls, and one that never ran gives zeros. */
  private boolean isSound(JsonNode result) {
    if (rerank) {
      return result.path("relevance_score").isNumber();
    }
    JsonNode vector = result.path("embedding");
    return vector.isTextual()
        ? vector.asText().chars().anyMatch(base64 -> base64 != 'A' && base64 != '=')
        : vector.valueStream().allMatch(JsonNode::isNumber)
            && vector.valueStream().anyMatch(value -> value.asDouble() != 0);
  }
}
