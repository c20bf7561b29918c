package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnswerReaderTest {

  @Test
  void readsTheChatRoute() throws IOException {
    Answer answer =
        AnswerReader.completion(
            Json.parse(
                """
                {"usage": {"prompt_tokens": 31}, "choices": [{"finish_reason": "stop",
                 "message": {"content": "4", "reasoning_content": null}, "logprobs": {"content": [
                  {"token": "4", "top_logprobs": [{"token": "4", "logprob": -0.1}, {"token": "5", "logprob": null}]},
                  {"token": "<|im_end|>", "top_logprobs": [
                   {"token": "<|im_end|>", "logprob": -1}, {"token": "", "logprob": -1}]}]}}]}
                """));

    assertThat(answer)
        .isEqualTo(
            new Answer(
                "4",
                List.of(
                    new Answer.Token("4", Map.of("4", -0.1)),
                    new Answer.Token("", Map.of("", -0.3069))),
                List.of(),
                31,
                Answer.Ending.BY_ITSELF));
  }

  @Test
  void readsThePlainRoute() throws IOException {
    Answer answer =
        AnswerReader.completion(
            Json.parse(
                """
                {"choices": [{"finish_reason": "length", "text": " a b",
                 "logprobs": {"tokens": [" a", " b"], "top_logprobs": [{" a": -0.5, " c": -2}, null]}}]}
                """));

    assertThat(answer.text()).isEqualTo(" a b");
    assertThat(answer.ending()).isEqualTo(Answer.Ending.CUT_OFF);
    assertThat(answer.tokens())
        .containsExactly(
            new Answer.Token(" a", Map.of(" a", -0.5, " c", -2.0)),
            new Answer.Token(" b", Map.of()));
  }
}
