package dev.tokenband.testing;

import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.locks.LockSupport;

/** One streamed answer of a {@link StandIn}. Token n is due n periods after the request. */
final class StandInStream {
  private final StandIn server;
  private final Loopback.Call call;
  private final int promptTokens;
  private final int cachedTokens;
  private final boolean chat;
  private final boolean finalUsage;
  private final boolean runningUsage;
  private final StringBuilder held = new StringBuilder();
  private int heldEvents;

  StandInStream(StandIn server, Loopback.Call call, int promptTokens, int cachedTokens) {
    this.server = server;
    this.call = call;
    this.promptTokens = promptTokens;
    this.cachedTokens = cachedTokens;
    chat = call.json().has("messages");
    finalUsage = call.json().at("/stream_options/include_usage").asBoolean();
    runningUsage =
        call.json().at("/stream_options/continuous_usage_stats").asBoolean()
            && (server.kind == StandIn.Kind.SGLANG
                || (server.kind == StandIn.Kind.VLLM && finalUsage));
  }

  void send() throws IOException, InterruptedException {
    long started = System.nanoTime() + server.prefillMillis * 1_000_000L;
    int asked =
        call.json().path("max_tokens").asInt(call.json().path("max_completion_tokens").asInt(16));
    boolean engine = server.kind == StandIn.Kind.VLLM || server.kind == StandIn.Kind.SGLANG;
    boolean endless = engine && call.json().path("ignore_eos").asBoolean();
    int reported = endless ? asked : Math.min(asked, server.endOfTextAt);
    int real = (int) Math.ceil(reported * server.honesty);
    call.beginStream();
    if (chat) {
      emit("{\"index\":0,\"delta\":{\"role\":\"assistant\",\"content\":\"\"}}", running(0));
    }
    for (int sent = 0; sent < real; ) {
      int size = Math.min(server.tokensPerChunk, real - sent);
      String field = sent < server.reasoningTokens ? reasoningField() : "content";
      sent += size;
      waitUntil(started + (long) (sent * 1e9 / server.tokensPerSecond));
      emit(choice(field, size, "null"), running((int) ((long) sent * reported / real)));
    }
    emit(choice("content", 0, reported < asked ? "\"stop\"" : "\"length\""), running(reported));
    if (server.kind == StandIn.Kind.SGLANG) {
      emit("", "null");
    }
    if (finalUsage) {
      emit("", usage(promptTokens, reported));
    }
    call.raw(held + Loopback.Call.chunk("data: [DONE]\n\n") + "0\r\n\r\n");
  }

  private static void waitUntil(long due) throws InterruptedException {
    for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  private String reasoningField() {
    return server.kind == StandIn.Kind.SGLANG ? "reasoning_content" : "reasoning";
  }

  private String choice(String field, int tokens, String finishReason) {
    String text = "\"" + " word".repeat(tokens) + "\"";
    boolean withIds =
        server.kind == StandIn.Kind.VLLM && call.json().path("return_token_ids").asBoolean();
    return "{\"index\":0,"
        + (chat ? "\"delta\":{\"" + field + "\":" + text + "}" : "\"text\":" + text)
        + (withIds ? ",\"token_ids\":" + Collections.nCopies(tokens, 7) : "")
        + ",\"logprobs\":null,\"finish_reason\":"
        + finishReason
        + "}";
  }

  private String running(int tokens) {
    if (runningUsage) {
      return usage(promptTokens, tokens);
    }
    return server.kind == StandIn.Kind.OLLAMA && !chat ? usage(0, 0) : "null";
  }

  private String usage(int prompt, int output) {
    boolean reportsCache = server.kind == StandIn.Kind.VLLM || server.kind == StandIn.Kind.SGLANG;
    return "{\"prompt_tokens\":"
        + prompt
        + ",\"completion_tokens\":"
        + output
        + ",\"total_tokens\":"
        + (prompt + output)
        + (reportsCache
            ? ",\"prompt_tokens_details\":{\"cached_tokens\":" + cachedTokens + "}}"
            : "}");
  }

  private void emit(String choice, String usage) throws IOException {
    held.append(
        Loopback.Call.chunk(
            "data: {\"id\":\"cmpl-1\",\"object\":\""
                + (chat ? "chat.completion.chunk" : "text_completion")
                + "\",\"created\":1700000000,\"model\":\""
                + (call.json().path("model").asText().equals(server.adapter)
                    ? server.adapter
                    : server.answeringModel)
                + "\",\"choices\":["
                + choice
                + "],\"usage\":"
                + usage
                + "}\n\n"));
    if (++heldEvents >= server.bufferedEvents) {
      call.raw(held.toString());
      held.setLength(0);
      heldEvents = 0;
    }
  }
}
