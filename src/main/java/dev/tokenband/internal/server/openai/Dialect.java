package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;

/** The request fields beyond OpenAI's own that make a measurement exact on each kind of server. */
enum Dialect {
  LLAMA_CPP("llamacpp"),
  VLLM("vllm"),
  SGLANG("sglang"),
  /** Ollama, or a gateway that may pass on the fields that most servers share. */
  OTHER(""),
  /** A server that refuses fields it does not know. */
  STRICT(""),
  /** One of OpenAI's reasoning models, which refuse max_tokens and a temperature as well. */
  REASONING("");

  private final String owner;

  Dialect(String owner) {
    this.owner = owner;
  }

  /** By the {@code owned_by} of the server's model list. vLLM's front ends add a suffix. */
  static Dialect ofOwner(String owner) {
    return Arrays.stream(values())
        .filter(d -> d.owner.equals(owner.replaceFirst("^vllm-.*", "vllm")))
        .findFirst()
        .orElse(OTHER);
  }

  boolean hasMetrics() {
    return !owner.isEmpty();
  }

  /** Whether only requests with the same salt share a cached prefix. */
  boolean saltsCache() {
    return this == VLLM || this == SGLANG;
  }

  /** Asks for running counts, and for a fixed length unless the answer may end by itself. */
  void extend(ObjectNode request, boolean naturalStop) {
    if (this != STRICT && this != REASONING) {
      if (!naturalStop) {
        request.put("ignore_eos", true);
      }
      request.withObjectProperty("stream_options").put("continuous_usage_stats", true);
    }
    switch (this) {
      case LLAMA_CPP -> request.put("timings_per_token", true);
      case VLLM -> request.put("return_token_ids", true);
      case SGLANG -> request.put("skip_special_tokens", false);
      case OTHER, STRICT, REASONING -> {}
    }
  }
}
