package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerFormTest {
  private static Request request(String fields) throws IOException {
    return new Request(Prompt.ofText("a", 1), 9, false).withFields((ObjectNode) Json.parse(fields));
  }

  private static String doubt(String fields, String field, String text, String stop)
      throws IOException {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM);
        ServerHandle handle = ServerHandles.attach(server.url(), ServerHandles.workload(9, true))) {
      Request request =
          new Request(handle.client().prompt(32, 0), 9, false)
              .withFields((ObjectNode) Json.parse(fields));
      server.fault =
          call -> {
            call.beginStream();
            call.event(
                Json.line(
                    Map.of(
                        "model",
                        StandIn.MODEL,
                        "choices",
                        List.of(Map.of("delta", Map.of(field, text), "finish_reason", stop)),
                        "usage",
                        Map.of("prompt_tokens", 32, "completion_tokens", 9))));
            call.event("[DONE]");
            call.raw("0\r\n\r\n");
          };
      return AnswerForm.doubt(request, handle.client().generate(request, StreamObserver.NONE));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      {"json_schema": {"type": "object"}}          # reasoning # Let me see # length # all thinking
      {"json_schema": {"type": "object"}}          # content   # [1,1       # length # demands a JSON object
      {"response_format": {"type": "json_object"}} # content   # 12         # stop   # demands a JSON object
      {"guided_regex": "[0-9]+"}                   # content   # one        # stop   # structured_outputs
      {"guided_choice": ["yes", "no"]}             # content   # perhaps    # stop   # structured_outputs
      """)
  void anAnswerThatIgnoresTheDemandIsInDoubt(
      String fields, String field, String text, String stop, String words) throws IOException {
    assertThat(doubt(fields, field, text, stop)).contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      {"json_schema": {"type": "object"}} # {"a": [1, # length
      {"guided_regex": "[0-9]+x"}         # 123       # length
      {"guided_choice": ["yes", "no"]}    # no        # stop
      """)
  void oneThatKeepsToItIsNotEvenWhenCut(String fields, String text, String stop)
      throws IOException {
    assertThat(doubt(fields, "content", text, stop)).isNull();
  }

  @Test
  void aGrammarMustStandWhereTheEngineReadsIt() throws IOException {
    Request request = request("{\"grammar\": \"root ::= [a]\"}");

    assertThat(AnswerForm.unreadGrammar(request, Dialect.VLLM)).contains("structured_outputs");
    assertThat(AnswerForm.unreadGrammar(request, Dialect.LLAMA_CPP)).isNull();
  }
}
