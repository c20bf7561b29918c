package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Loopback;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Natural stops, tool calls and chats, against stand-ins for the engines that cannot run here. */
class RealTrafficTest {
  private static final Prompt QUESTION =
      Prompt.ofMessages(List.of(Prompt.message("user", "a b c")), 3);
  private static final Request OPENING = Request.asDeployed(QUESTION, 40, Request.Reuse.NONE);

  private final StandIn server = new StandIn(StandIn.Kind.VLLM);
  private final ServerHandle handle =
      ServerHandles.attach(server.url(), ServerHandles.workload(40, false));
  private final InferenceClient client = handle.publicClient();

  @AfterEach
  void stop() {
    handle.close();
    server.close();
  }

  private Verification check(Request request) {
    return client.checkUnderLoad(request, client.generate(request, StreamObserver.NONE));
  }

  private static ObjectNode fields(String json) throws IOException {
    return (ObjectNode) Json.parse(json);
  }

  private void answerWith(String finishReason, int tokens, String... deltas) {
    server.fault =
        call -> {
          call.beginStream();
          for (String delta : deltas) {
            call.event("{\"model\":\"stand-in\",\"choices\":[{\"delta\":" + delta + "}]}");
          }
          call.event(
              "{\"choices\":[{\"finish_reason\":\"%s\"}],\"usage\":{\"prompt_tokens\":12,\"completion_tokens\":%s}}"
                  .formatted(finishReason, tokens));
          call.endStream();
        };
  }

  @Test
  void aRequestAsDeployedSaysNothingOfTheCache() {
    check(OPENING);
    assertThat(server.lastRequest.fieldNames())
        .toIterable()
        .contains("messages", "temperature", "ignore_eos")
        .doesNotContain("cache_salt");

    check(OPENING.withServerSampling().withNaturalStop());
    assertThat(server.lastRequest.fieldNames())
        .toIterable()
        .doesNotContain("temperature", "ignore_eos");
  }

  @Test
  void onlyTheModelMayEndAnAnswerEarly() {
    server.endOfTextAt = 5;
    assertThat(check(OPENING.withNaturalStop()).countDoubt()).isNull();

    answerWith("length", 1, "{\"content\":\"a\"}");
    assertThat(check(OPENING.withNaturalStop()).countDoubt()).contains("1 tokens, but 40");
    answerWith("stop", 1, "{\"content\":\"a\"}");
    assertThat(check(OPENING).countDoubt()).contains("ended its text after 1 of 40");
  }

  @Test
  void aToolCallIsTimedAndCounted() throws IOException {
    answerWith(
        "tool_calls",
        30,
        "{\"tool_calls\":[{\"index\":0,\"function\":{\"name\":\"f\",\"arguments\":\"\"}}]}",
        "{\"tool_calls\":[{\"index\":0,\"function\":{\"arguments\":\"{}\"}}]}");
    Request request =
        OPENING.withFields(
            fields("{\"tools\":[{}],\"tool_choice\":\"required\",\"ignore_eos\":true}"));
    Response response = client.generate(request, StreamObserver.NONE);

    assertThat(response.chunks()).isEqualTo(2);
    assertThat(client.checkUnderLoad(request, response).doubt()).isEmpty();
    assertThat(server.lastRequest.has("ignore_eos")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "'{\\\"a\\\": tr', length, true",
    "'{\\\"a\\\": tr', stop, false",
    "{}, stop, true",
    "[1], stop, false",
    "Sure, length, false"
  })
  void aDemandForJsonMustBeMet(String answer, String finishReason, boolean met) throws IOException {
    answerWith(finishReason, 4, "{\"reasoning\":\"Hm\"}", "{\"content\":\"" + answer + "\"}");
    Request request =
        OPENING.withFields(fields("{\"response_format\":{\"type\":\"json_object\"}}"));

    assertThat(check(request).identityDoubt() == null).isEqualTo(met);
  }

  @Test
  void aServerThatDropsHistoryIsCaught() {
    assertThat(check(Request.asDeployed(QUESTION, 4, new Request.Reuse(11, 2))).identityDoubt())
        .isNull();
    assertThat(check(Request.asDeployed(QUESTION, 4, new Request.Reuse(12, 2))).identityDoubt())
        .contains("drops messages");
    assertThat(
            check(Request.asDeployed(Prompt.ofText("a b", 100), 4, Request.Reuse.NONE))
                .identityDoubt())
        .contains("truncates prompts");
  }

  @Test
  void anErrorThatEchoesAUsersRequestIsNotPassedOn() {
    for (Loopback.Handler echo :
        List.<Loopback.Handler>of(
            call -> call.reply(400, "{\"error\":\"bad input: Zanzibar\"}"),
            call -> call.reply(200, "{\"text\":\"Zanzibar\"}"),
            call -> call.reply(200, "Zanzibar"),
            call -> {
              call.beginStream();
              call.event("{\"error\":\"Zanzibar\"}");
            })) {
      server.fault = echo;
      assertThatThrownBy(() -> check(OPENING.withOrigin("Line 7 of a.jsonl")))
          .hasMessageStartingWith("Line 7 of a.jsonl failed: ")
          .hasMessageNotContaining("Zanzibar")
          .hasNoCause();
    }
  }
}
