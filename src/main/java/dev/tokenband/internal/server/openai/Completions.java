package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.RequestFields;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.List;

/** The completion route of one server and model. */
final class Completions {
  private static final Duration LONGEST_GAP = Duration.ofMinutes(2);
  private static final int SLOWEST_PREFILL_TOK_S = 10;

  private final Http http;
  private final ServedModel model;
  private final Dialect dialect;
  private final boolean chat;
  private final boolean naturalStop;
  private final ObjectNode userFields;
  private final ObjectNode launchedFields;
  private final Duration patience;

  private final CacheSalts salts = new CacheSalts();

  /**
   * Finds out with a short request which fields the server takes.
   *
   * @param patience the longest wait for a short prompt's first token, which may load the model
   */
  Completions(
      Http http,
      ServedModel model,
      WorkloadPlan workload,
      ObjectNode launchedFields,
      Duration patience) {
    this.http = http;
    this.model = model;
    this.chat = workload.takesChatRoute();
    this.naturalStop = workload.naturalStop();
    this.launchedFields = launchedFields;
    this.userFields = workload.requestFields();
    this.patience = patience;
    this.dialect = acceptedDialect();
  }

  /** The server's own dialect, or OpenAI's bare fields if it refuses that. */
  private Dialect acceptedDialect() {
    Request hello = new Request(Prompt.ofText("Hello", 1), 1, false);
    Http.Reply reply = http.post(path(hello), body(hello, model.dialect()), patience);
    if (reply.status() == 400 || reply.status() == 422) {
      Http.Reply bare = http.post(path(hello), body(hello, Dialect.STRICT), patience);
      return bare.status() == 400 && bare.text().contains("max_completion_tokens")
          ? Dialect.REASONING
          : Dialect.STRICT;
    }
    if ((reply.status() == 404 || reply.status() == 405) && model.listed() && !isChat(hello)) {
      throw new TokenbandException(
          "The server lists the model, but %s answered %s. If it has only the chat route, set @Workload(chat = true)."
              .formatted(path(hello), reply.status()));
    }
    if (reply.status() != 200) {
      reply.json(); // Throws, naming the status.
    }
    return model.dialect();
  }

  Dialect dialect() {
    return dialect;
  }

  Response generate(Request request, StreamReader reader) {
    return send(request, body(request, dialect), reader);
  }

  private Response send(Request request, ObjectNode body, StreamReader reader) {
    Duration first = patienceFor(request);
    Duration next = patience.compareTo(LONGEST_GAP) < 0 ? patience : LONGEST_GAP;
    return reader.response(
        http.stream(path(request), body, () -> reader.started() ? next : first, reader));
  }

  Duration patienceFor(Request request) {
    return patience.plusSeconds(request.prompt().tokens() / SLOWEST_PREFILL_TOK_S);
  }

  /** The prompt tokens that the server reports for a text of about that many. */
  int usageOf(String text, int about) {
    Request request = new Request(Prompt.ofText(text, about), 1, true);
    return promptTokens(request, body(request, dialect));
  }

  private int promptTokens(Request request, ObjectNode body) {
    Response response = send(request, body, new StreamReader(1, StreamObserver.NONE));
    Integer tokens = response.report().promptTokens();
    if (tokens == null) {
      throw new TokenbandException(
          "The server's stream reports no usage, so no prompt or token count can be verified. Check"
              + " that it supports stream_options.include_usage, and that no gateway drops it.");
    }
    return tokens;
  }

  /** Whether the chat template writes those tools into the prompt, or drops them. */
  boolean rendersTools(JsonNode tools) {
    Request hello =
        // Not cached: llama-server can abort on a prompt that a hybrid model has cached whole.
        new Request(Prompt.ofMessages(List.of(Prompt.message("user", "Hello")), 1), 1, false)
            .withNaturalStop();
    ObjectNode without =
        body(hello, dialect).remove(List.of("tools", "tool_choice", "parallel_tool_calls"));
    ObjectNode with = without.deepCopy().set("tools", tools);
    return promptTokens(hello, with) > promptTokens(hello, without);
  }

  /** The request with what the workload adds to each. */
  Request inFull(Request request) {
    Request full = request.withFields(userFields);
    return naturalStop ? full.withNaturalStop() : full;
  }

  private boolean isChat(Request request) {
    return !request.prompt().messages().isEmpty() || (chat && request.origin() == null);
  }

  private String path(Request request) {
    return model.apiPath() + (isChat(request) ? "/chat/completions" : "/completions");
  }

  private ObjectNode body(Request asked, Dialect dialect) {
    Request request = inFull(asked);
    Prompt prompt = request.prompt();
    ObjectNode body = Json.object().put("model", model.name());
    if (!isChat(request)) {
      body.put("prompt", prompt.text());
    } else if (prompt.messages().isEmpty()) {
      body.putArray("messages").add(Prompt.message("user", prompt.text()));
    } else {
      body.putArray("messages").addAll(prompt.messages());
    }
    steer(body, request, dialect);
    body.put("stream", true).putObject("stream_options").put("include_usage", true);
    dialect.extend(body, request.naturalStop());

    body.setAll(request.fields());
    if (launchedFields.has("seed") && !body.has("seed")) {
      body.set("seed", launchedFields.get("seed"));
    }
    if (RequestFields.canEndAnswer(body)) {
      body.remove("ignore_eos");
    }
    if (dialect == Dialect.VLLM
        && model.harmony()
        && isChat(request)
        && body.path("ignore_eos").asBoolean()) {
      // Its parser fails on what follows an end of turn, so that token must never be sampled.
      body.put("min_tokens", request.tokens());
    }
    if (!request.naturalStop()
        && launchedFields.has("logit_bias")
        && !asked.fields().containsKey("logit_bias")) {
      body.set("logit_bias", launchedFields.get("logit_bias"));
    }
    return body;
  }

  /** Sets the answer's length, the sampling and the use of the cache. */
  void steer(ObjectNode body, Request request, Dialect dialect) {
    boolean reasoning = dialect == Dialect.REASONING;
    body.put(reasoning ? "max_completion_tokens" : "max_tokens", request.tokens());
    if (!request.serverSampling() && !reasoning) {
      body.put("temperature", 0);
    }
    if (request.reuse() != null) {
      return;
    }
    if (dialect == Dialect.LLAMA_CPP) {
      body.put("cache_prompt", request.cached());
    } else if (dialect.saltsCache()) {
      body.put("cache_salt", salts.of(request));
    }
  }
}
