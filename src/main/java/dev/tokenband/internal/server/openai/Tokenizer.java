package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.Optional;

/** The server's {@code /tokenize} route, as llama-server, vLLM and SGLang have it. */
record Tokenizer(Http http, String model) {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(10);

  /** Empty where the route is missing, closed by a gateway, or something else. */
  static Optional<Tokenizer> find(Http http, String model) {
    Tokenizer tokenizer = new Tokenizer(http, model);
    try {
      return tokenizer.count("Hello", PROBE_LIMIT) > 0 ? Optional.of(tokenizer) : Optional.empty();
    } catch (TokenbandException none) {
      return Optional.empty();
    }
  }

  /** Without the special tokens or the chat template that a request adds. */
  int count(String text) {
    return count(text, LIMIT);
  }

  private int count(String text, Duration limit) {
    ObjectNode request = Json.object().put("model", model);
    request.put("prompt", text).put("add_special_tokens", false);
    request.put("content", text).put("add_special", false);
    return http.post("/tokenize", request, limit).json().path("tokens").size();
  }
}
