package dev.tokenband.internal.server.openai;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.http.Http;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures embedding and reranking. Each of its prompts is a whole batch of inputs. */
public final class EmbeddingClient implements InferenceClient {
  public static final List<String> CHECKS = List.of("final usage", "a result for each input");

  // No corpus holds this character.
  private static final String SEPARATOR = "\0";
  private static final int RECYCLED_ERROR_TOKENS = 3;

  private final int batch;
  private final EmbeddingRoute route;
  private final TextPrompts inputs;
  private final @Nullable String answersAs;

  /** Learns what the server adds to an input from a few short requests. */
  public EmbeddingClient(
      Http http, ServedModel model, Duration patience, WorkloadPlan workload, int firstHead) {
    EmbeddingPlan plan = requireNonNull(workload.embeddings());

    batch = plan.batch();
    route = new EmbeddingRoute(http, model, plan.rerank(), workload.requestFields(), patience);
    answersAs = route.send(List.of("Once")).report().model();
    inputs =
        new TextPrompts(
            (text, characters) -> requireNonNull(route.send(List.of(text)).report().promptTokens()),
            Tokenizer.find(http, model.name()),
            workload,
            firstHead);
  }

  @Override
  public Prompt prompt(int tokens, int serial) {
    return batchOf(serial, each -> inputs.of(tokens, each));
  }

  /** Slightly short, because one token too many may be more than the model takes. */
  @Override
  public Prompt promptUnderLoad(int tokens, int serial) {
    int shorter = Math.max(Math.min(tokens, inputs.bareTokens()), tokens - RECYCLED_ERROR_TOKENS);
    return batchOf(serial, each -> inputs.recycled(shorter, each));
  }

  private Prompt batchOf(int serial, IntFunction<Prompt> input) {
    List<Prompt> all =
        IntStream.range(0, batch).mapToObj(i -> input.apply(serial * batch + i)).toList();
    return Prompt.ofText(
        all.stream().map(Prompt::text).collect(joining(SEPARATOR)),
        all.stream().mapToInt(Prompt::tokens).sum());
  }

  @Override
  public Response generate(Request request, StreamObserver observer) {
    return route.send(List.of(request.prompt().text().split(SEPARATOR, -1)));
  }

  @Override
  public Verification verify(Request request, Response response) {
    return checkUnderLoad(request, response);
  }

  @Override
  public Verification checkUnderLoad(Request request, Response response) {
    ServerReport report = response.report();
    int sent = request.prompt().tokens();
    int counted = requireNonNull(report.promptTokens());
    String identity = ResponseChecks.sameModel(answersAs, report);
    if (identity == null && Math.abs(counted - sent) > batch * RECYCLED_ERROR_TOKENS + sent / 500) {
      identity =
          "the server counted %s of the %s input tokens that were sent; if it truncates inputs, lower @Context"
              .formatted(counted, sent);
    }
    return new Verification(identity, null, null, null);
  }

  /** A chat counts as the text of its messages. It comes last in a batch of the test's size. */
  @Override
  public Optional<Answer> answer(Request request) {
    List<String> all = new ArrayList<>(Collections.nCopies(batch - 1, "Once upon a time"));
    all.add(
        request.prompt().messages().stream()
            .filter(message -> message.path("role").asText().equals("user"))
            .map(message -> message.path("content").asText())
            .collect(joining(" ")));
    return route.lastOf(all, request.fields());
  }

  @Override
  public String countSource() {
    return "openai_final_usage";
  }

  @Override
  public Optional<Recount> recount(Response response) {
    return Optional.empty();
  }

  @Override
  public List<String> checks() {
    return CHECKS;
  }
}
