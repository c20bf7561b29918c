package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;

/** The request fields beyond OpenAI's own that make a measurement exact on each kind of server. */
enum Dialect {
  LLAMA_CPP("llamacpp", "llamacpp:requests_deferred"),
  VLLM("vllm", "vllm:num_requests_waiting"),
  SGLANG("sglang", "sglang:num_queue_reqs"),
  /** Ollama, or a gateway that may pass on the fields that most servers share. */
  OTHER("", ""),
  /** A server that refuses fields it does not know. */
  STRICT("", "");

  private final String owner;
  private final String queueGauge;

  Dialect(String owner, String queueGauge) {
    this.owner = owner;
    this.queueGauge = queueGauge;
  }

  /** By the {@code owned_by} of the server's model list. vLLM's front ends add a suffix. */
  static Dialect ofOwner(String owner) {
    return Arrays.stream(values())
        .filter(d -> d.owner.equals(owner.replaceFirst("^vllm-.*", "vllm")))
        .findFirst()
        .orElse(OTHER);
  }

  /** The Prometheus gauge of waiting requests; empty if there is none. */
  String queueGauge() {
    return queueGauge;
  }

  /** Asks for running counts, and for a fixed length unless the answer may end by itself. */
  void extend(ObjectNode request, boolean naturalStop) {
    if (this != STRICT) {
      if (!naturalStop) {
        request.put("ignore_eos", true);
      }
      request.withObjectProperty("stream_options").put("continuous_usage_stats", true);
    }
    switch (this) {
      case LLAMA_CPP -> request.put("timings_per_token", true);
      case VLLM -> request.put("return_token_ids", true);
      case SGLANG -> request.put("skip_special_tokens", false);
      case OTHER, STRICT -> {}
    }
  }

  /** Only requests with the same {@code salt} may share a cached prefix. */
  void steerCache(ObjectNode request, boolean cached, String salt) {
    switch (this) {
      case LLAMA_CPP -> request.put("cache_prompt", cached);
      case VLLM, SGLANG -> request.put("cache_salt", salt);
      case OTHER, STRICT -> {}
    }
  }
}
