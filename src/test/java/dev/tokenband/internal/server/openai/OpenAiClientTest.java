package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.StandIn.Kind;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OpenAiClientTest {
  private static final int TOKENS = 40;

  private StandIn server;
  private InferenceClient client;
  private Response answer;
  private int serial;

  private void serve(Kind kind, boolean chat) {
    server = new StandIn(kind);
    server.tokensPerSecond = 1e6;
    client = ServerHandles.attach(server.url(), ServerHandles.workload(TOKENS, chat)).client();
    server.tokensPerSecond = 200;
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Verification run() {
    return run(new Request(client.prompt(64, serial++), TOKENS, false));
  }

  private Verification run(Request request) {
    answer = client.generate(request, StreamObserver.NONE);
    return client.verify(request, answer);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          VLLM   | false | continuous usage, model list, tokenizer, token ids, cached tokens, queue length
          VLLM   | true  | continuous usage, model list, tokenizer, token ids, cached tokens, queue length
          SGLANG | true  | continuous usage, model list, tokenizer, cached tokens, queue length
          OLLAMA | false | final usage, model list
          STRICT | true  | final usage, model list
          """)
  void eachDialectGivesAVerifiedRunOfTheExactLengths(Kind kind, boolean chat, String checks) {
    serve(kind, chat);
    server.reasoningTokens = 10;

    assertThat(run()).isEqualTo(new Verification(null, null, null, null));
    assertThat(answer.report().promptTokens()).isEqualTo(64);
    assertThat(answer.chunks()).isEqualTo(TOKENS);
    assertThat(answer.text()).isEqualTo(" word".repeat(TOKENS));
    assertThat(String.join(", ", client.checks())).isEqualTo(checks);
  }

  @ParameterizedTest
  @CsvSource({"VLLM,", "SGLANG,", "OLLAMA," + OpenAiClient.USAGE_ALONE})
  void bundledTokensAreCountedAndOnlyBareUsageIsMarked(Kind kind, String caveat) {
    serve(kind, false);
    server.tokensPerChunk = 4;

    assertThat(run()).isEqualTo(new Verification(null, null, null, caveat));
    assertThat(answer.chunks()).isEqualTo(10);
    assertThat(answer.firstTokens()).isPositive().matches(tokens -> tokens % 4 == 0);
    assertThat(answer.lastTokens()).isEqualTo(TOKENS);
  }

  @ParameterizedTest
  @CsvSource({
    "VLLM, 0.9, sent the ids of 36",
    "SGLANG, 0.9, tokenizer finds 36",
    "OLLAMA, 0.1, only 20 bytes"
  })
  void anOverstatedCountIsWithheld(Kind kind, double honesty, String evidence) {
    serve(kind, false);
    server.honesty = honesty;

    assertThat(run().countDoubt()).contains("reported 40 tokens", evidence);
  }

  @Test
  void anEarlyEndOfTextIsPreventedOrNamed() {
    serve(Kind.VLLM, false);
    server.endOfTextAt = 12;
    assertThat(run().withheld()).isEmpty();
    server.close();

    serve(Kind.OLLAMA, false);
    server.endOfTextAt = 12;
    assertThat(run().countDoubt()).contains("ended its text after 12 of 40 tokens");
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 1000})
  void aBufferingProxyIsWithheld(int events) {
    serve(Kind.VLLM, false);
    server.bufferedEvents = events;

    assertThat(run().clockDoubt()).contains("a proxy buffers the stream");
  }

  @Test
  void aCachedOrTruncatedPromptOrAnotherModelIsWithheld() {
    serve(Kind.VLLM, false);
    server.alwaysCached = true;
    assertThat(run().identityDoubt()).contains("evaluated 1 of 64");

    server.alwaysCached = false;
    server.contextSize = 63;
    assertThat(run().identityDoubt()).contains("saw 63 prompt tokens");

    server.answeringModel = "fallback";
    assertThat(run().identityDoubt()).contains("fallback answered in place of stand-in");
  }

  @Test
  void aPromptThatIsSentAgainAsUncachedIsEvaluatedAgain() {
    serve(Kind.VLLM, false);
    Prompt prompt = client.prompt(300, 1);

    assertThat(run(new Request(prompt, TOKENS, false)).identityDoubt()).isNull();
    assertThat(run(new Request(prompt, TOKENS, false)).identityDoubt()).isNull();
    assertThat(run(new Request(prompt, TOKENS, true)).identityDoubt()).isNull();
  }

  @Test
  void aPromptCanBeCachedOnPurpose() {
    serve(Kind.VLLM, false);
    Prompt prompt = client.prompt(300, 1);
    assertThat(run(new Request(prompt, TOKENS, true)).identityDoubt())
        .contains("should have been cached");

    assertThat(run(new Request(prompt, TOKENS, true)).withheld()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"OLLAMA", "VLLM"})
  void underLoadFurtherPromptsCostNoRequestAndDifferFromTheStart(Kind kind) {
    serve(kind, true);
    IntStream.range(0, 8).forEach(i -> client.promptUnderLoad(300, i));
    int requests = server.requests();

    List<String> texts =
        IntStream.range(0, 50).mapToObj(i -> client.promptUnderLoad(300, i).text()).toList();

    assertThat(server.requests()).isEqualTo(requests);
    assertThat(texts.stream().map(text -> text.substring(0, 2))).doesNotHaveDuplicates();
    assertThat(texts.stream().map(text -> text.substring(text.length() - 30)).distinct())
        .hasSizeGreaterThan(25);
    assertThat(
            texts.stream()
                .map(text -> new StringTokenizer(text).countTokens() + StandIn.TEMPLATE_TOKENS))
        .containsOnly(client.promptUnderLoad(300, 0).tokens());
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 512})
  void aServerThatTruncatesSilentlyIsNamedEvenAtTheVeryLength(int contextSize) {
    serve(Kind.OLLAMA, false);
    server.contextSize = contextSize;

    assertThatThrownBy(() -> client.prompt(512, 0))
        .hasMessageContainingAll("truncates prompts", "OLLAMA_CONTEXT_LENGTH");
  }

  @Test
  void aContextShorterThanTheTemplateIsRefused() {
    serve(Kind.VLLM, true);

    assertThatThrownBy(() -> client.prompt(8, 0)).hasMessageContaining("has 10 tokens");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 404, 429, 500, 503})
  void aFailedRequestIsNamedAndNeverRetried(int status) {
    serve(Kind.OLLAMA, false);
    Request request = new Request(client.prompt(64, 0), TOKENS, false);
    int before = server.requests();
    server.fault = call -> call.reply(status, "{\"error\":\"no\"}");

    assertThatThrownBy(() -> run(request)).hasMessageContaining("answered " + status + " (no)");
    assertThat(server.requests()).isEqualTo(before + 1);
  }

  @Test
  void anEndlessStreamIsEnded() {
    serve(Kind.VLLM, false);
    server.fault =
        call -> {
          call.beginStream();
          while (true) {
            call.event("{\"choices\":[]}");
          }
        };

    assertThatThrownBy(this::run).hasMessageContaining("far more than the 40 tokens");
  }

  @Test
  void thinkingThatUsesUpAShortAnswerGetsItsCure() {
    serve(Kind.OLLAMA, true);
    Request request = new Request(client.prompt(64, 0), TOKENS, false);
    server.fault =
        call ->
            call.reply(
                400,
                "{\"error\":{\"message\":\"Could not finish the message because max_tokens or model output limit was reached.\"}}");

    assertThatThrownBy(() -> run(request)).hasMessageContaining("reasoning_effort");
  }
}
