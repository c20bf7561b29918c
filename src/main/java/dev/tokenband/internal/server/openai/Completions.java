package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.UUID;

/** The completion route of one server and model. */
final class Completions {
  private static final Duration LONGEST_GAP = Duration.ofMinutes(2);
  private static final int SLOWEST_PREFILL_TOK_S = 10;

  private final Http http;
  private final String model;
  private final Dialect dialect;
  private final boolean chat;
  private final ObjectNode userFields;
  private final Duration patience;
  private final String session = UUID.randomUUID().toString();

  private Completions(
      Http http, String model, Dialect dialect, WorkloadPlan workload, Duration patience) {
    this.http = http;
    this.model = model;
    this.dialect = dialect;
    this.chat = workload.chat();
    this.userFields = workload.requestFields();
    this.patience = patience;
  }

  /**
   * Tries the dialect's fields once, and goes without them if the server refuses them.
   *
   * @param patience the longest wait for a short prompt's first token, which may load the model
   */
  static Completions negotiate(
      Http http, ServedModel model, WorkloadPlan workload, Duration patience) {
    Completions extended = new Completions(http, model.name(), model.dialect(), workload, patience);
    Request request = new Request(Prompt.ofText("Hello", 1), 1, false);
    Http.Reply reply = http.post(extended.path(), extended.body(request), patience);
    if (reply.status() == 400 || reply.status() == 422) {
      return new Completions(http, model.name(), Dialect.STRICT, workload, patience);
    }
    if (reply.status() != 200) {
      reply.json(); // Throws, naming the status.
    }
    return extended;
  }

  Dialect dialect() {
    return dialect;
  }

  Response generate(Request request, StreamReader reader) {
    Duration first = patience.plusSeconds(request.prompt().tokens() / SLOWEST_PREFILL_TOK_S);
    Duration next = patience.compareTo(LONGEST_GAP) < 0 ? patience : LONGEST_GAP;
    return reader.response(
        http.stream(path(), body(request), () -> reader.started() ? next : first, reader));
  }

  /** The prompt tokens that the server reports for a text of about that many. */
  int usageOf(String text, int about) {
    Request request = new Request(Prompt.ofText(text, about), 1, true);
    return promptTokens(generate(request, new StreamReader(1, StreamObserver.NONE)));
  }

  static int promptTokens(Response response) {
    Integer tokens = response.report().promptTokens();
    if (tokens == null) {
      throw new TokenbandException(
          "The server's stream reports no usage, so no prompt or token count can be verified. Check"
              + " that it supports stream_options.include_usage, and that no gateway drops it.");
    }
    return tokens;
  }

  private String path() {
    return chat ? "/v1/chat/completions" : "/v1/completions";
  }

  private ObjectNode body(Request request) {
    ObjectNode body = Json.object().put("model", model);
    if (chat) {
      body.putArray("messages")
          .addObject()
          .put("role", "user")
          .put("content", request.prompt().text());
    } else {
      body.put("prompt", request.prompt().text());
    }
    body.put("max_tokens", request.tokens()).put("temperature", 0).put("stream", true);
    body.putObject("stream_options").put("include_usage", true);
    dialect.extend(body, request.cached(), session + request.prompt().sha256().substring(0, 16));
    return body.setAll(userFields);
  }
}
