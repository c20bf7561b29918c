package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Loopback;
import java.io.IOException;
import java.util.Map;
import java.util.StringTokenizer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stand-in for a chat route whose parser keeps some tokens back. A token is a word. */
@Timeout(60)
class ReasoningModelsTest {
  private String owner = "llamacpp";
  private String model = "m";
  private int keptBack;
  private boolean refusesMaxTokens;
  private volatile JsonNode lastRequest;

  @ParameterizedTest
  @CsvSource({"128, 9, true", "2, 2, true", "128, 30, false"})
  void marksAroundAThoughtAreNoMiscount(int tokens, int hidden, boolean judged) {
    keptBack = hidden;

    assertThat(run(tokens).countDoubt() == null).isEqualTo(judged);
  }

  @Test
  void aModelThatRefusesMaxTokensIsAskedInItsOwnWay() {
    owner = "openai";
    refusesMaxTokens = true;

    assertThat(run(16).countDoubt()).isNull();
    assertThat(lastRequest.path("max_completion_tokens").asInt()).isEqualTo(16);
    assertThat(lastRequest.has("temperature")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"openai/gpt-oss-20b, 16", "qwen3, 0"})
  void onlyGptOssOnVllmIsKeptFromEndingItsTurn(String name, int minTokens) {
    owner = "vllm";
    model = name;

    assertThat(run(16).countDoubt()).isNull();
    assertThat(lastRequest.path("min_tokens").asInt()).isEqualTo(minTokens);
  }

  private Verification run(int tokens) {
    try (Loopback server = new Loopback(this::answer)) {
      InferenceClient client =
          ServerHandles.attach(server.url(), ServerHandles.workload(tokens, true)).client();
      Request request = new Request(client.prompt(64, 1), tokens, false);
      return client.verify(request, client.generate(request, StreamObserver.NONE));
    }
  }

  private void answer(Loopback.Call call) throws IOException {
    switch (call.path()) {
      case "/v1/models" ->
          call.reply(
              200, "{\"data\":[{\"id\":\"%s\",\"owned_by\":\"%s\"}]}".formatted(model, owner));
      case "/tokenize" -> {
        int count = words(call.json().path("prompt").asText(call.json().path("content").asText()));
        call.reply(200, Json.line(Map.of("count", count, "tokens", new int[count])));
      }
      case "/v1/chat/completions" -> complete(call);
      default -> call.reply(404, "{}");
    }
  }

  private void complete(Loopback.Call call) throws IOException {
    JsonNode request = call.json();
    lastRequest = request;
    if (refusesMaxTokens && (request.has("max_tokens") || request.has("temperature"))) {
      call.reply(400, "{\"error\":{\"message\":\"Use 'max_completion_tokens' instead.\"}}");
      return;
    }
    int tokens = request.path(refusesMaxTokens ? "max_completion_tokens" : "max_tokens").asInt();
    call.beginStream();
    for (int shown = keptBack; shown < tokens; shown++) {
      call.event("{\"choices\":[{\"delta\":{\"reasoning_content\":\" word\"}}]}");
    }
    call.event("{\"choices\":[{\"delta\":{},\"finish_reason\":\"length\"}]}");
    call.event(
        "{\"choices\":[],\"usage\":{\"prompt_tokens\":%d,\"completion_tokens\":%d}}"
            .formatted(words(request.at("/messages/0/content").asText()) + 5, tokens));
    call.raw(Loopback.Call.chunk("data: [DONE]\n\n") + "0\r\n\r\n");
  }

  private static int words(String text) {
    return new StringTokenizer(text).countTokens();
  }
}
