package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.client.Capacity;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerCounters;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Measures through the OpenAI routes, with as much verification as the server allows. */
public final class OpenAiClient implements InferenceClient {
  static final String USAGE_ALONE = "the token count rests on the server's usage alone";
  private static final int PROBE_TOKENS = 8;
  private static final Duration METRICS_LIMIT = Duration.ofSeconds(2);

  private final Http http;
  private final ServedModel model;
  private final Completions completions;
  private final EmbeddingRoute embeddings;
  private final AnswerRoute answers;
  private final Optional<Tokenizer> tokenizer;
  private final TextPrompts prompts;
  private final boolean exactLengths;
  private final Response probe;
  private final boolean continuous;
  private final boolean reportsQueue;
  private final boolean keepsCounters;
  private volatile boolean toolsSeenInPrompt;

  /**
   * Learns what the server offers from a few short requests.
   *
   * @param launchedFields empty unless we started a llama-server. Its seed then goes with every
   *     request, and its logit_bias with those of a fixed length.
   * @param firstHead the number that opens the prompt with serial 0
   */
  public OpenAiClient(
      Http http,
      ServedModel model,
      Duration patience,
      WorkloadPlan workload,
      ObjectNode launchedFields,
      int firstHead) {
    this.http = http;
    this.model = model;
    completions = new Completions(http, model, workload, launchedFields, patience);
    answers = new AnswerRoute(http, model, completions);
    embeddings = new EmbeddingRoute(http, model, false, Json.object(), patience);
    StreamReader reader = new StreamReader(PROBE_TOKENS, StreamObserver.NONE);
    probe =
        completions.generate(new Request(Prompt.ofText("Once", 1), PROBE_TOKENS, false), reader);
    continuous = reader.continuous();
    tokenizer = Tokenizer.find(http, model.name());
    prompts = new TextPrompts(completions::usageOf, tokenizer, workload, firstHead);
    exactLengths = tokenizer.isPresent() && !workload.takesChatRoute();
    MetricsPage metrics = metrics();
    reportsQueue = metrics.queued().isPresent();
    keepsCounters = metrics.counters().isPresent();
  }

  @Override
  public Prompt prompt(int tokens, int serial) {
    return prompts.of(tokens, serial);
  }

  @Override
  public Prompt promptUnderLoad(int tokens, int serial) {
    return prompts.recycled(tokens, serial);
  }

  @Override
  public String passage(int tokens, int seed) {
    return prompts.passage(tokens, seed);
  }

  @Override
  public String mark(int serial) {
    return prompts.head(serial);
  }

  @Override
  public Response generate(Request request, StreamObserver observer) {
    if (request.embeds()) {
      return embeddings.send(List.of(request.prompt().text()));
    }
    try {
      return completions.generate(request, new StreamReader(request.tokens(), observer));
    } catch (TokenbandException e) {
      throw request.origin() == null ? e : PrivateFailures.of(request.origin(), e);
    }
  }

  @Override
  public Verification checkUnderLoad(Request asked, Response response) {
    if (asked.embeds()) {
      return new Verification(identity(asked, response.report()), null, null, null);
    }
    Request request = asAnswered(asked, response);
    String identity = identity(request, response.report());
    if (identity == null && request.naturalStop()) {
      identity = AnswerForm.unreadGrammar(request, completions.dialect());
      identity = identity != null ? identity : AnswerForm.doubt(request, response);
    }
    if (response.reply().callsTool()) {
      // The server's parser holds a call's markup back, so neither text nor chunks show its tokens.
      return new Verification(identity, ResponseChecks.count(request, response), null, USAGE_ALONE);
    }
    // A short answer to a prompt that is mostly cached may well arrive in one read.
    boolean mayBeBrief = request.reuse() != null || request.naturalStop();
    return new Verification(
        identity,
        StreamChecks.count(request, response),
        StreamChecks.clock(mayBeBrief ? request.withCached(true) : request, response),
        StreamChecks.seenOneByOne(request, response) ? null : USAGE_ALONE);
  }

  @Override
  public Verification verify(Request asked, Response response) {
    Request request = asAnswered(asked, response);
    Verification checked = checkUnderLoad(asked, response);
    String identity = checked.identityDoubt();
    identity = identity == null ? inexactLength(request, response.report()) : identity;
    identity = identity == null && !asked.embeds() ? droppedTools(request) : identity;
    boolean recounts =
        checked.caveat() != null
            && checked.countDoubt() == null
            && tokenizer.isPresent()
            && !response.reply().callsTool()
            && !StreamChecks.lacksOnlyMarks(request, response);
    if (!recounts) {
      return new Verification(
          identity, checked.countDoubt(), checked.clockDoubt(), checked.caveat());
    }
    String count = StreamChecks.recount(request, tokenizer.get().count(response.text()));
    return new Verification(identity, count, checked.clockDoubt(), null);
  }

  /** With a tokenizer, the prompt's length needs no slack. A recycled prompt is counted again. */
  private @Nullable String inexactLength(Request request, ServerReport report) {
    Integer seen = report.promptTokens();
    boolean differs =
        exactLengths
            && request.reuse() == null
            && seen != null
            && seen != request.prompt().tokens()
            && seen != prompts.tokensIn(request.prompt());
    return differs ? ResponseChecks.identity(request, report) : null;
  }

  private Request asAnswered(Request asked, Response response) {
    return TrafficChecks.asAnswered(completions.inFull(asked), response.report());
  }

  private @Nullable String droppedTools(Request request) {
    JsonNode tools = request.fields().get("tools");
    if (tools == null || tools.isEmpty() || toolsSeenInPrompt) {
      return null;
    }
    toolsSeenInPrompt = completions.rendersTools(tools);
    return toolsSeenInPrompt
        ? null
        : "the tools add nothing to the prompt, so the model never sees them; give the server a chat template that supports tools";
  }

  private @Nullable String identity(Request request, ServerReport report) {
    JsonNode adapter = request.fields().get("model");
    String otherModel =
        ResponseChecks.sameModel(
            adapter == null ? probe.report().model() : adapter.asText(), report);
    if (otherModel != null) {
      return otherModel;
    }
    if (request.reuse() != null) {
      return TrafficChecks.wholePrompt(request, report);
    }
    int slack = 3 + request.prompt().tokens() / 500;
    return StreamChecks.identity(request, report, slack, prompts.bareTokens());
  }

  @Override
  public Optional<Recount> recount(Response response) {
    return tokenizer.map(route -> new Recount(route.count(response.text()), "/tokenize"));
  }

  @Override
  public Optional<Answer> answer(Request request) {
    return answers.ask(request);
  }

  @Override
  public boolean datesItsChats() {
    return answers.datesItsChats();
  }

  @Override
  public Capacity capacity() {
    return model.capacity(http);
  }

  @Override
  public OptionalInt queuedRequests() {
    return reportsQueue ? metrics().queued() : OptionalInt.empty();
  }

  @Override
  public Optional<ServerCounters> counters() {
    return keepsCounters ? metrics().counters() : Optional.empty();
  }

  private MetricsPage metrics() {
    try {
      return new MetricsPage(
          completions.dialect().hasMetrics() ? http.get("/metrics", METRICS_LIMIT).text() : "");
    } catch (TokenbandException unavailable) {
      return new MetricsPage("");
    }
  }

  @Override
  public String countSource() {
    return continuous ? "openai_continuous_usage" : "openai_final_usage";
  }

  @Override
  public List<String> checks() {
    List<String> checks = new ArrayList<>(List.of(continuous ? "continuous usage" : "final usage"));
    Map<String, Boolean> offered = new LinkedHashMap<>();
    offered.put("model list", model.listed());
    offered.put("tokenizer", tokenizer.isPresent());
    offered.put("token ids", !probe.ids().isEmpty());
    offered.put("cached tokens", probe.report().evaluatedTokens() != null);
    offered.put("server clock", probe.report().decodeMs() != null);
    offered.put("queue length", reportsQueue);
    offered.keySet().stream().filter(offered::get).forEach(checks::add);
    return checks;
  }
}
