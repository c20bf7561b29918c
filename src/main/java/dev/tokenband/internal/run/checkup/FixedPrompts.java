package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;

/** The same greedy requests in every sample, since drafts succeed by the text. */
record FixedPrompts(int context, int longestAnswer) implements Scenario {
  private static final int FIRST_SERIAL = -300_000;

  @Override
  public int scriptsPerSample() {
    return 3;
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    // The mark that opens a prompt may differ between starts, and a passage has none.
    return Script.of(
        Request.asDeployed(
            Prompt.ofText(client.passage(context, FIRST_SERIAL + id.index()), context),
            longestAnswer,
            Request.Reuse.NONE));
  }
}
