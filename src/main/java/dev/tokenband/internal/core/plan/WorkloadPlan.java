package dev.tokenband.internal.core.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each run asks for.
 *
 * @param prefillTokens the length of a prefill run of its own, or 0
 * @param corpus a text file to cut prompts from, or null for the built-in text
 * @param request extra request fields, as a JSON object
 * @param embeddings present where the server embeds or reranks, and generates nothing
 */
public record WorkloadPlan(
    List<Integer> contexts,
    int tokens,
    int repeats,
    int warmups,
    int prefillTokens,
    @Nullable Path corpus,
    String request,
    boolean chat,
    boolean prefillOnce,
    boolean naturalStop,
    @Nullable EmbeddingPlan embeddings) {
  public static final WorkloadPlan DEFAULT =
      new WorkloadPlan(List.of(512), 128, 3, 1, 0, null, "{}", false, false);

  public WorkloadPlan {
    Require.distinctAndPositive("@Context", contexts);
    Require.atLeast("@Context", Collections.min(contexts), 2);
    Require.atLeast("@Workload tokens", tokens, 2);
    Require.atLeast("@Workload repeats", repeats, 1);
    Require.atLeast("@Workload warmups", warmups, 0);
    if (prefillTokens != 0) {
      Require.atLeast("@Workload prefillTokens", prefillTokens, 2);
    }
    RequestFields.validate(request);
  }

  /** For a server that generates answers of a fixed length. */
  public WorkloadPlan(
      List<Integer> contexts,
      int tokens,
      int repeats,
      int warmups,
      int prefillTokens,
      @Nullable Path corpus,
      String request,
      boolean chat,
      boolean prefillOnce) {
    this(
        contexts,
        tokens,
        repeats,
        warmups,
        prefillTokens,
        corpus,
        request,
        chat,
        prefillOnce,
        false,
        null);
  }

  public WorkloadPlan withContexts(List<Integer> others) {
    return new WorkloadPlan(
        others,
        tokens,
        repeats,
        warmups,
        prefillTokens,
        corpus,
        request,
        chat,
        prefillOnce,
        naturalStop,
        embeddings);
  }

  /** The answers' length then means nothing, and becomes the least there is. */
  public WorkloadPlan withEmbeddings(EmbeddingPlan plan) {
    return new WorkloadPlan(
        contexts,
        2,
        repeats,
        warmups,
        prefillTokens,
        corpus,
        request,
        chat,
        prefillOnce,
        naturalStop,
        plan);
  }

  public WorkloadPlan withRequest(String fields) {
    return new WorkloadPlan(
        contexts,
        tokens,
        repeats,
        warmups,
        prefillTokens,
        corpus,
        fields,
        chat,
        prefillOnce,
        naturalStop,
        embeddings);
  }

  /** Whether the model may end its answers: as declared, or because the fields require it. */
  public boolean stopsNaturally() {
    return naturalStop || RequestFields.canEndAnswer(requestFields());
  }

  public boolean takesChatRoute() {
    return chat || RequestFields.needChatRoute(requestFields());
  }

  public ObjectNode requestFields() {
    return RequestFields.parse(request);
  }

  public Secrets secrets() {
    return Secrets.inFields(requestFields());
  }
}
