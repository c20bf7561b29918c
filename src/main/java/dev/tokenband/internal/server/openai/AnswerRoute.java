package dev.tokenband.internal.server.openai;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Http;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks for whole answers. A stream would do too, but leaves out the tokens that a parser holds
 * back.
 */
final class AnswerRoute {
  private static final int LIKELIEST = 10;

  /** A user's fields that would change the length or the shape of the reply. */
  private static final List<String> OVERRULED =
      List.of(
          "stream",
          "stream_options",
          "max_tokens",
          "max_completion_tokens",
          "n_predict",
          "min_tokens",
          "n",
          "temperature",
          "logprobs",
          "top_logprobs",
          "n_probs",
          "post_sampling_probs",
          "echo");

  private static final Request PROBE =
      new Request(
          Prompt.ofMessages(
              List.of(Prompt.message("system", "Be brief."), Prompt.message("user", "Hello")), 16),
          2,
          false);

  private final Http http;
  private final ServedModel model;
  private final Completions completions;
  private @Nullable List<Form> accepted;

  /** A model without a chat template has only the plain route. */
  private record Form(boolean chat, boolean probabilities) {
    static final List<Form> BEST_FIRST =
        List.of(
            new Form(true, true),
            new Form(true, false),
            new Form(false, true),
            new Form(false, false));
  }

  AnswerRoute(Http http, ServedModel model, Completions completions) {
    this.http = http;
    this.model = model;
    this.completions = completions;
  }

  Optional<Answer> ask(Request request) {
    return form().flatMap(form -> ask(request, form));
  }

  private synchronized Optional<Form> form() {
    if (accepted == null) {
      accepted = Form.BEST_FIRST.stream().filter(this::works).limit(1).toList();
    }
    return accepted.stream().findFirst();
  }

  private boolean works(Form form) {
    return ask(PROBE, form).filter(answer -> !answer.equals(Answer.FAILED)).isPresent();
  }

  private Optional<Answer> ask(Request request, Form form) {
    String path = model.apiPath() + (form.chat ? "/chat/completions" : "/completions");
    Http.Reply reply = http.post(path, body(request, form), completions.patienceFor(request));
    return AnswerReader.of(reply, AnswerReader::completion);
  }

  private ObjectNode body(Request request, Form form) {
    ObjectNode body = Json.object().put("model", model.name());
    body.setAll(request.fields());
    body.remove(OVERRULED);
    Prompt prompt = request.prompt();
    List<JsonNode> messages =
        prompt.messages().isEmpty()
            ? List.of(Prompt.message("user", prompt.text()))
            : prompt.messages();
    if (form.chat) {
      body.putArray("messages").addAll(messages);
    } else {
      body.put(
          "prompt",
          messages.stream().map(each -> each.path("content").asText() + "\n").collect(joining()));
    }
    if (form.probabilities && form.chat) {
      body.put("logprobs", true).put("top_logprobs", LIKELIEST);
    } else if (form.probabilities) {
      body.put("logprobs", LIKELIEST);
    }
    completions.steer(body, request, completions.dialect());
    return body;
  }
}
