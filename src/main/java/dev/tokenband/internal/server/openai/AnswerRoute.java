package dev.tokenband.internal.server.openai;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Http;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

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
  private final Map<Boolean, Optional<Form>> forms = new ConcurrentHashMap<>();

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

  /**
   * Text of our own takes the plain route. A user's is asked as a chat, where most servers give
   * probabilities.
   */
  Optional<Answer> ask(Request request) {
    boolean mayChat = !request.prompt().messages().isEmpty() || request.origin() != null;
    return forms.computeIfAbsent(mayChat, this::bestForm).flatMap(form -> ask(request, form));
  }

  private Optional<Form> bestForm(boolean mayChat) {
    return Form.BEST_FIRST.stream()
        .filter(form -> mayChat || !form.chat)
        .filter(this::works)
        .findFirst();
  }

  /** llama-server shows a rendered chat as text, and vLLM as tokens. */
  boolean datesItsChats() {
    ObjectNode body = Json.object().put("model", model.name()).put("return_token_strs", true);
    body.putArray("messages").addAll(PROBE.prompt().messages());
    String year = Year.now(ZoneId.systemDefault()).toString();
    String rendered =
        switch (model.dialect()) {
          case LLAMA_CPP ->
              http.post("/apply-template", body, completions.patienceFor(PROBE)).text();
          case VLLM -> http.post("/tokenize", body, completions.patienceFor(PROBE)).text();
          default -> "";
        };
    return (model.harmony() && model.dialect().hasMetrics())
        || rendered.replaceAll("\"tokens\": ?\\[[^]]*]|\", ?\"", "").contains(year);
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
