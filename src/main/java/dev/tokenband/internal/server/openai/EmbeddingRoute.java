package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The bodies and replies of {@code /v1/embeddings} and {@code /v1/rerank}.
 *
 * @param fields the user's own, which go with each request
 */
record EmbeddingRoute(
    Http http, ServedModel model, boolean rerank, ObjectNode fields, Duration patience) {
  private static final String QUERY = "Which passage is about the river?";

  /**
   * @throws TokenbandException unless the reply has a result for each input, and a token count
   */
  Response send(List<String> inputs) {
    ObjectNode body = body(fields.deepCopy(), inputs);
    long sent = System.nanoTime();
    Http.Reply reply = http.post(path(), body, patience);
    long received = System.nanoTime();

    JsonNode json = reply.json();
    requireResults(results(json), inputs.size());
    ServerReport report =
        new ServerReport(
            json.path("model").asText(null),
            tokens(json),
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

  /** The vector or score of the last of those inputs. */
  Optional<Answer> lastOf(List<String> inputs, Map<String, JsonNode> otherFields) {
    ObjectNode body = body(Json.object().setAll(otherFields), inputs);
    return AnswerReader.of(
        http.post(path(), body, patience),
        reply ->
            results(reply)
                .valueStream()
                .filter(
                    result -> result.path("index").asInt() == inputs.size() - 1 && isSound(result))
                .findFirst()
                .map(result -> Answer.ofValues(values(result), tokens(reply)))
                .orElse(Answer.FAILED));
  }

  /** SGLang answers a rerank with the bare list. */
  private JsonNode results(JsonNode reply) {
    return reply.isArray() ? reply : reply.path(rerank ? "results" : "data");
  }

  private static JsonNode score(JsonNode result) {
    return result.path(result.has("relevance_score") ? "relevance_score" : "score");
  }

  private List<Double> values(JsonNode result) {
    return rerank
        ? List.of(score(result).asDouble())
        : Arrays.stream(numbers(result.path("embedding"))).boxed().toList();
  }

  private ObjectNode body(ObjectNode body, List<String> inputs) {
    body.put("model", model.name());
    if (rerank) {
      body.put("query", QUERY);
    }
    inputs.forEach(body.putArray(rerank ? "documents" : "input")::add);
    return body;
  }

  private String path() {
    return model.apiPath() + (rerank ? "/rerank" : "/embeddings");
  }

  private int tokens(JsonNode reply) {
    JsonNode usage = reply.path("usage");
    int tokens =
        reply.isArray()
            ? reply
                .valueStream()
                .mapToInt(result -> result.at("/meta_info/prompt_tokens").asInt())
                .sum()
            : usage.path("prompt_tokens").asInt(usage.path("total_tokens").asInt());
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

  /**
   * A model that overflows gives NaN, which JSON spells as null. One that never ran gives zeros.
   */
  private boolean isSound(JsonNode result) {
    if (rerank) {
      return score(result).isNumber();
    }
    double[] vector = numbers(result.path("embedding"));
    return Arrays.stream(vector).allMatch(Double::isFinite)
        && Arrays.stream(vector).anyMatch(value -> value != 0);
  }

  /** A vector is a list of numbers, or 32-bit floats in base64. */
  private static double[] numbers(JsonNode vector) {
    if (!vector.isTextual()) {
      return vector
          .valueStream()
          .mapToDouble(value -> value.isNumber() ? value.asDouble() : Double.NaN)
          .toArray();
    }
    try {
      FloatBuffer floats =
          ByteBuffer.wrap(Base64.getDecoder().decode(vector.asText()))
              .order(ByteOrder.LITTLE_ENDIAN)
              .asFloatBuffer();
      return IntStream.range(0, floats.limit()).mapToDouble(floats::get).toArray();
    } catch (IllegalArgumentException notBase64) {
      return new double[0];
    }
  }
}
