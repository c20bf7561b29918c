package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.measure.scenario.ChatHistory;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import java.util.List;

/** One new question on the chat route, with the server's default sampling and cache. */
record ChatQuestion(int context, int longestAnswer) implements Scenario {
  @Override
  public Script script(InferenceClient client, ScriptId id) {
    String question = client.mark(id.serial()) + " " + client.passage(context, id.serial());
    return Script.of(
        new ChatHistory()
            .ask(List.of(Prompt.message("user", question)), context, longestAnswer)
            .withServerSampling());
  }
}
