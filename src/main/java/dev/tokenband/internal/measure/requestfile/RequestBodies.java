package dev.tokenband.internal.measure.requestfile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.RequestFields;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads requests as a client sent them to an OpenAI route. */
final class RequestBodies {
  private static final String[] LIMITS = {"max_completion_tokens", "max_tokens", "n_predict"};

  /** They are part of how the client uses the cache, which stays as deployed. */
  private static final Set<String> CACHE_FIELDS = Set.of("cache_prompt", "id_slot");

  /** By these, a gateway or an engine passes a request or its cache on to another host. */
  private static final List<String> HOST_FIELDS =
      List.of("api_base", "base_url", "bootstrap_host", "kv_transfer_params");

  private static final Pattern ROUTE = Pattern.compile("(/v1)?(/chat)?/completions");

  private RequestBodies() {}

  /** Tells a completion request from a row of vLLM's custom form, which has a prompt too. */
  static boolean isBody(JsonNode object) {
    return object.has("model") || Stream.of(LIMITS).anyMatch(object::has);
  }

  /** The body decides the route. The url is only checked, so it can never choose the host. */
  static Row.Turn ofBatchLine(JsonNode line) {
    BadRow.unless(
        !line.hasNonNull("url") || ROUTE.matcher(line.path("url").asText()).matches(),
        "has a url that is no completion route. Give /v1/chat/completions or /v1/completions: the test names the server.");
    BadRow.unless(line.path("body").isObject(), "has no object under body. Give the request.");
    return of(line.path("body"));
  }

  static Row.Turn of(JsonNode body) {
    // llama.cpp's clients send -1 for no limit.
    boolean unlimited = Stream.of(LIMITS).anyMatch(key -> body.path(key).asInt() == -1);
    int tokens = unlimited ? 0 : RowValues.tokens(body, LIMITS);
    if (!body.hasNonNull("messages")) {
      return new Row.Turn(
          List.of(), RowValues.text(body, "prompt"), tokens, extraFields(body), true);
    }
    List<JsonNode> messages = new ArrayList<>(RowValues.objects(body, "messages"));
    messages.forEach(RequestBodies::validate);
    // A fine-tuning file ends with the answer, which is no part of the prompt.
    int last = messages.size() - 1;
    if (last >= 0
        && messages.get(last).path("role").asText().equals("assistant")
        && !body.path("continue_final_message").asBoolean()) {
      int length = Row.Turn.textsOf(messages.remove(last)).mapToInt(Row.Turn::likelyTokens).sum();
      tokens = tokens > 0 ? tokens : length;
    }
    BadRow.unless(!messages.isEmpty(), "has no message to answer. Give one, or remove the row.");
    return new Row.Turn(messages, "", tokens, extraFields(body), true);
  }

  private static void validate(JsonNode message) {
    BadRow.unless(message.path("role").isTextual(), "has a message without a role. Give it one.");
    BadRow.unless(
        message.hasNonNull("content") || message.has("tool_calls"),
        "has a message without content. Give it some.");
    for (JsonNode part : message.path("content")) {
      Stream<JsonNode> addresses =
          part.propertyStream()
              .filter(field -> field.getKey().endsWith("url") || field.getValue().has("url"))
              .map(Map.Entry::getValue)
              .map(value -> value.has("url") ? value.path("url") : value);
      BadRow.unless(
          addresses.allMatch(address -> address.asText().startsWith("data:")),
          "links to an image or other file, which the server would fetch. Embed it as a data: URL.");
    }
  }

  /** All but those that the measurement sets itself. */
  static ObjectNode extraFields(JsonNode body) {
    BadRow.unless(
        body.path("n").asInt(1) == 1, "asks for several answers, which cannot be timed. Remove n.");
    ObjectNode fields = Json.object();
    for (Map.Entry<String, JsonNode> field : body.properties()) {
      String name = field.getKey();
      if (HOST_FIELDS.contains(name)) {
        throw new BadRow("sets " + name + ", but a file may not choose a host. Remove it.");
      }
      if (!field.getValue().isNull()
          && (CACHE_FIELDS.contains(name) || !RequestFields.isReserved(name))) {
        fields.set(name, field.getValue());
      }
    }
    return fields;
  }
}
