package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.server.client.InferenceClient;

/**
 * Requests that generate nothing. The client of an embedding server makes a batch of each prompt.
 */
public record EmbeddingBatches(int context) implements Scenario {
  @Override
  public int longestAnswer() {
    return 0;
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    return new FreshPrompts(context, 0).script(client, id);
  }
}
