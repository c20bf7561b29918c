package dev.tokenband.internal.server.llama;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The model's own tokenizer, through the server. */
record LlamaTokenizer(Http http) {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** Plain text: what looks like a special token in it stays text. */
  List<Integer> text(String text) {
    return tokenize(text, false, false);
  }

  /** A chat template's text, with its special tokens. */
  List<Integer> markup(String text) {
    return tokenize(text, false, true);
  }

  /** A whole prompt, as the server tokenizes one that arrives as text. */
  List<Integer> prompt(String text) {
    return tokenize(text, true, true);
  }

  /** The token that the model puts before every prompt, if it has one. */
  List<Integer> lead() {
    List<Integer> marked = tokenize("a", true, false);
    return marked.subList(0, Math.max(0, Collections.indexOfSubList(marked, text("a"))));
  }

  String detokenize(List<Integer> ids) {
    ObjectNode request = Json.object();
    ids.forEach(request.putArray("tokens")::add);
    return http.post("/detokenize", request, LIMIT).json().path("content").asText();
  }

  String applyChatTemplate(String userMessage) {
    ObjectNode request = Json.object();
    request.putArray("messages").addObject().put("role", "user").put("content", userMessage);
    return http.post("/apply-template", request, LIMIT).json().path("prompt").asText();
  }

  private List<Integer> tokenize(String text, boolean addSpecial, boolean parseSpecial) {
    ObjectNode request =
        Json.object()
            .put("content", text)
            .put("add_special", addSpecial)
            .put("parse_special", parseSpecial);
    return ids(http.post("/tokenize", request, LIMIT).json().path("tokens"));
  }

  static List<Integer> ids(JsonNode array) {
    return array.valueStream().map(JsonNode::asInt).toList();
  }
}
