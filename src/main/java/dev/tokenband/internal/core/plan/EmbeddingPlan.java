package dev.tokenband.internal.core.plan;

/** Requests of {@code batch} inputs, which the server embeds or reranks. */
public record EmbeddingPlan(int batch, boolean rerank) {
  // OpenAI's own limit.
  private static final int LARGEST_BATCH = 2048;

  public EmbeddingPlan {
    Require.that(
        batch >= 1 && batch <= LARGEST_BATCH,
        "@Embeddings batch is " + batch + ". Give 1 to " + LARGEST_BATCH + " inputs.");
  }
}
