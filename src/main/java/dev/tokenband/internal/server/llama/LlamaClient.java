package dev.tokenband.internal.server.llama;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** llama-server's own API, which takes token ids and returns them. */
public final class LlamaClient implements InferenceClient {
  private static final Duration LONGEST_TOKEN = Duration.ofSeconds(60);
  // Builds that report no progress are silent for the whole prefill.
  private static final int TOKENS_PER_PATIENCE = 8192;
  private static final int PROGRESS_FROM_TOKENS = 2048;

  private final RunningLlama server;
  private final Http http;
  private final LlamaTokenizer tokenizer;
  private final LlamaPrompts prompts;
  private final LlamaRecount recounts;
  private final ObjectNode fixedFields;
  private final Duration patience;
  private final boolean alone;
  private final int firstSerial;

  private final Map<String, String> echoHashes = new ConcurrentHashMap<>();

  /** A server that is silent for longer than {@code patience} counts as hung. */
  public LlamaClient(
      RunningLlama server,
      WorkloadPlan workload,
      ServerNeeds needs,
      Duration patience,
      int firstSerial) {
    this.firstSerial = firstSerial;
    this.server = server;
    this.patience = patience;
    alone = needs.slots() == 1;

    http = server.http();
    tokenizer = new LlamaTokenizer(http);
    prompts = new LlamaPrompts(tokenizer, Corpus.of(workload.corpus()), workload.chat());
    recounts = new LlamaRecount(server, tokenizer);
    fixedFields = fixedFields(workload, server);
  }

  /**
   * Some releases ignore ignore_eos, and others fail on output that is not UTF-8. Banning those
   * tokens gives every release a fixed length, with one chunk for each token.
   */
  static ObjectNode fixedFields(WorkloadPlan workload, RunningLlama server) {
    ObjectNode usersFields = workload.requestFields();
    ObjectNode fields = Json.object().put("temperature", 0).put("seed", 0).put("ignore_eos", true);
    fields.setAll(usersFields);
    JsonNode usersBias = usersFields.path("logit_bias");
    ArrayNode bias = fields.putArray("logit_bias");
    if (usersBias.isArray()) {
      usersBias.forEach(bias::add);
    }
    for (Map.Entry<String, JsonNode> entry : usersBias.properties()) {
      String token = entry.getKey();
      ArrayNode pair = bias.addArray();
      (token.matches("\\d{1,9}") ? pair.add(Integer.parseInt(token)) : pair.add(token))
          .add(entry.getValue());
    }
    Set<Integer> biasedByUser =
        bias.valueStream().map(pair -> pair.path(0).asInt(-1)).collect(toSet());
    server.model().unprintableTokens().stream()
        .filter(id -> !biasedByUser.contains(id))
        .forEach(id -> bias.addArray().add(id).add(false));
    return fields;
  }

  @Override
  public Prompt prompt(int tokens, int serial) {
    return prompts.prompt(tokens, firstSerial + serial);
  }

  @Override
  public Response generate(Request request, StreamObserver observer) {
    return stream(request, body(request), observer);
  }

  /** Only for filling a slot that is then saved. A measured request leaves that to the server. */
  void fillSlot(int slot, Prompt prompt, StreamObserver observer) {
    Request request = new Request(prompt, 1, false);
    stream(request, body(request).put("id_slot", slot), observer);
  }

  private Response stream(Request request, ObjectNode body, StreamObserver observer) {
    body.put("stream", true);
    if (request.prompt().tokens() > PROGRESS_FROM_TOKENS && !request.cached()) {
      body.put("return_progress", true);
    }
    LlamaStream stream = new LlamaStream(observer);
    Duration inPrefill = prefillPatience(request);
    Duration inDecode = alone && LONGEST_TOKEN.compareTo(patience) < 0 ? LONGEST_TOKEN : patience;
    Supplier<Duration> silenceLimit =
        () -> stream.decoding() ? inDecode : stream.heard() ? patience : inPrefill;
    return stream.response(http.stream("/completion", body, silenceLimit, stream));
  }

  private Duration prefillPatience(Request request) {
    return patience.multipliedBy(1 + request.prompt().tokens() / TOKENS_PER_PATIENCE);
  }

  private ObjectNode body(Request request) {
    ObjectNode body = Json.object().setAll(fixedFields);
    request.prompt().ids().forEach(body.putArray("prompt")::add);
    return body.put("n_predict", request.tokens())
        .put("cache_prompt", request.cached())
        .put("return_tokens", true);
  }

  @Override
  public Verification verify(Request request, Response response) {
    String identity = identityDoubt(request, response.report());
    String count = ResponseChecks.count(request, response);
    return new Verification(
        identity,
        count == null ? idsDoubt(request, response) : count,
        clockDoubt(request, response),
        null);
  }

  private @Nullable String identityDoubt(Request request, ServerReport report) {
    if (!server.alias().isEmpty() && !server.alias().equals(report.model())) {
      return "the reply came from \"" + report.model() + "\", not from the server that was started";
    }
    if (!server.loadedModel().equals(server.model().path())) {
      return "the server loaded " + server.loadedModel() + ", not " + server.model().path();
    }
    if (report.evaluatedTokens() == null || report.promptSha256() == null) {
      return "the server did not say which prompt it evaluated";
    }
    String doubt = ResponseChecks.identity(request, report);
    if (doubt != null) {
      return doubt;
    }
    return report.promptSha256().equals(echoHash(request))
        ? null
        : "the server echoed another prompt than the one that was sent";
  }

  /** A cached prompt is checked again and again, so its text is fetched once. */
  private String echoHash(Request request) {
    Supplier<String> fetch =
        () -> LlamaStream.echoHash(tokenizer.detokenize(request.prompt().ids()));
    return request.cached()
        ? echoHashes.computeIfAbsent(request.prompt().sha256(), key -> fetch.get())
        : fetch.get();
  }

  private @Nullable String idsDoubt(Request request, Response response) {
    List<Integer> ids = response.ids().size() < request.tokens() ? replay(request) : response.ids();
    if (ids.size() != request.tokens()) {
      return "the server returned %s token ids, but %s were asked for"
          .formatted(ids.size(), request.tokens());
    }
    int streamed = response.lastTokens();
    if (!tokenizer.detokenize(ids.subList(0, streamed)).equals(response.text())) {
      return "the first " + streamed + " token ids do not detokenize to the text that arrived";
    }
    return streamed == ids.size() || endsInsideACharacter(ids.get(streamed))
        ? null
        : "the stream stopped after " + streamed + " of " + ids.size() + " tokens";
  }

  /** The only reason for a server to hold its last tokens back. */
  private boolean endsInsideACharacter(int id) {
    return tokenizer.detokenize(List.of(id)).contains("\uFFFD");
  }

  /** A stream leaves out the ids of tokens that end inside a character; a whole reply has all. */
  private List<Integer> replay(Request request) {
    Duration limit = prefillPatience(request).plus(patience);
    return LlamaTokenizer.ids(http.post("/completion", body(request), limit).json().path("tokens"));
  }

  private @Nullable String clockDoubt(Request request, Response response) {
    ServerReport report = response.report();
    return report.decodeMs() == null || report.prefillMs() == null
        ? "the server sent no timings"
        : ResponseChecks.clock(request, response, alone);
  }

  @Override
  public Optional<Recount> recount(Response response) {
    return Optional.of(recounts.of(response.text()));
  }

  @Override
  public List<String> checks() {
    return RunningLlama.CHECKS;
  }
}
