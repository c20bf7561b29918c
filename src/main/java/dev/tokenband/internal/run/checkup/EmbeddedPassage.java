package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;

/** One new passage for the embeddings route of a server that also answers. */
record EmbeddedPassage(int context) implements Scenario {
  @Override
  public int longestAnswer() {
    return 0;
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    String text = client.freshPassage(context, id.serial());
    return Script.of(
        Request.asDeployed(Prompt.ofText(text, context), longestAnswer(), Request.Reuse.NONE));
  }
}
