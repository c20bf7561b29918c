package dev.tokenband.internal.server.openai;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Capacity;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The model to ask for.
 *
 * @param listed whether the server's model list confirms it
 * @param apiPath what stands between the root and the routes: /v1, or nothing
 * @param harmony whether it is a gpt-oss, by its name or by the weights that vLLM lists for it
 */
public record ServedModel(
    String name, Dialect dialect, boolean listed, String apiPath, boolean harmony) {
  private static final String V1 = "/v1";
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final int NAMES_SHOWN = 10;

  /** vLLM and SGLang do not say; both take at least this many unless they are told otherwise. */
  private static final int BATCHING_ENGINES_STREAMS = 32;

  /**
   * The named model, or for an empty name the server's only one. The name is held against the
   * server's list, because llama-server would answer to any.
   */
  public static ServedModel find(Http http, String wanted) {
    String apiPath = V1;
    Http.Reply reply = http.get(V1 + "/models", LIMIT);
    if (reply.status() == 404) {
      // The URL may end in a base of its own, such as /v1beta/openai.
      Http.Reply bare = http.get("/models", LIMIT);
      if (bare.status() == 200
          && bare.text().stripLeading().startsWith("{")
          && bare.json().path("data").isArray()) {
        apiPath = "";
        reply = bare;
      }
    }
    if (!wanted.isEmpty() && Set.of(404, 405, 501).contains(reply.status())) {
      return new ServedModel(wanted, Dialect.OTHER, false, V1, false);
    }
    List<JsonNode> models = reply.json().path("data").valueStream().toList();
    List<JsonNode> matches =
        models.stream().filter(model -> wanted.isEmpty() || answersTo(model, wanted)).toList();
    if (matches.isEmpty() || (wanted.isEmpty() && matches.size() > 1)) {
      throw new TokenbandException(
          (wanted.isEmpty() ? "No model is named" : "The server has no model \"" + wanted + "\"")
              + (models.isEmpty()
                  ? ", and its /v1/models lists none. Check the URL, and load a model."
                  : ". Set model to one that it lists: " + names(models) + "."));
    }
    JsonNode model =
        matches.stream().filter(m -> id(m).equals(wanted)).findFirst().orElse(matches.get(0));
    return new ServedModel(
        id(model),
        Dialect.ofOwner(model.path("owned_by").asText()),
        true,
        apiPath,
        (id(model) + model.path("root").asText()).toLowerCase(Locale.ROOT).contains("gpt-oss"));
  }

  Capacity capacity(Http http) {
    if (dialect == Dialect.LLAMA_CPP) {
      JsonNode props = ownPage(http, "/props");
      ObjectNode adapter = Json.object();
      adapter.putArray("lora").addObject().put("id", 0).put("scale", 1);
      return new Capacity(
          positive(props.at("/default_generation_settings/n_ctx")),
          positive(props.path("total_slots")),
          ownPage(http, "/lora-adapters").has(0) ? adapter : null);
    }
    if (dialect == Dialect.VLLM || dialect == Dialect.SGLANG) {
      List<JsonNode> models =
          http.get(apiPath + "/models", LIMIT).json().path("data").valueStream().toList();
      JsonNode entry =
          models.stream()
              .filter(model -> id(model).equals(name))
              .findFirst()
              .orElseGet(Json::object);

      ObjectNode adapter =
          models.stream()
              .filter(
                  model -> dialect == Dialect.VLLM && model.path("parent").asText().equals(name))
              .findFirst()
              .map(model -> Json.object().put("model", id(model)))
              .orElse(null);
      return new Capacity(positive(entry.path("max_model_len")), BATCHING_ENGINES_STREAMS, adapter);
    }
    return Capacity.UNKNOWN;
  }

  /** Empty behind a gateway that passes on only the OpenAI routes. */
  private static JsonNode ownPage(Http http, String path) {
    Http.Reply reply = http.get(path, LIMIT);
    return reply.status() == 200 && (reply.text().startsWith("{") || reply.text().startsWith("["))
        ? reply.json()
        : Json.object();
  }

  private static @Nullable Integer positive(JsonNode number) {
    return number.asInt() > 0 ? number.asInt() : null;
  }

  private static boolean answersTo(JsonNode model, String wanted) {
    String id = id(model);
    return id.equals(wanted)
        || id.equals(wanted + ":latest")
        || (id.endsWith(".gguf") && (id.endsWith("/" + wanted) || wanted.endsWith("/" + id)))
        || model.path("aliases").valueStream().anyMatch(alias -> alias.asText().equals(wanted));
  }

  private static String id(JsonNode model) {
    return model.path("id").asText();
  }

  private static String names(List<JsonNode> models) {
    return models.stream()
            .limit(NAMES_SHOWN)
            .map(m -> TextTable.oneLine(id(m)))
            .collect(joining(", "))
        + (models.size() > NAMES_SHOWN ? " and " + (models.size() - NAMES_SHOWN) + " more" : "");
  }
}
