package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.server.client.ServerCounters;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** What llama-server, vLLM and SGLang say under {@code /metrics}, in Prometheus' text format. */
record MetricsPage(String text) {
  /** The requests that wait for their turn. */
  OptionalInt queued() {
    return sum("llamacpp:requests_deferred|vllm:num_requests_waiting|sglang:num_queue_reqs")
        .stream()
        .mapToInt(count -> (int) Math.min(count, Integer.MAX_VALUE))
        .findFirst();
  }

  /** Empty for llama-server, whose responses carry their own counts. */
  Optional<ServerCounters> counters() {
    if (sum("vllm:num_requests_waiting|sglang:num_queue_reqs").isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new ServerCounters(
            total("vllm:prefix_cache_queries|sglang:prompt_tokens"),
            total("vllm:prefix_cache_hits|sglang:cached_tokens"),
            total("vllm:spec_decode_num_draft_tokens"),
            total("vllm:spec_decode_num_accepted_tokens"),
            total("vllm:num_preemptions|sglang:num_retracted_requests")));
  }

  private long total(String names) {
    return sum("(?:" + names + ")_total").orElse(0);
  }

  /** Over all label sets, since each engine of a server has a line of its own. */
  private OptionalLong sum(String names) {
    Pattern line =
        Pattern.compile(
            "^(?:" + names + ")(?:\\{.*})? +(\\d+(?:\\.\\d*)?(?:[eE]\\+?\\d+)?)(?: \\d+)?$",
            Pattern.MULTILINE);
    return line.matcher(text)
        .results()
        // SGLang lists its queue once in all, and again by priority.
        .filter(found -> !found.group().matches("sglang:num_queue_reqs\\{(.*,)?priority=\"[^\"].*"))
        .mapToLong(found -> Math.round(Double.parseDouble(found.group(1))))
        .reduce(Long::sum);
  }
}
