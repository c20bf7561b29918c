package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Three answers, and a long prompt that arrives while they run. Its sender first waits for a few
 * tokens of its own, so the moment follows the server's pace and no timer.
 */
record Interruption(int context) implements Scenario {
  static final int ANSWER = 24;

  @Override
  public int longestAnswer() {
    return ANSWER;
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    Prompt question = client.promptUnderLoad(32, id.serial());
    if (id.index() > 0) {
      return Script.of(new Request(question, ANSWER, false));
    }
    Prompt interrupting =
        Prompt.ofText(client.promptUnderLoad(context, id.serial()).text(), context);
    Deque<Request> requests =
        new ArrayDeque<>(
            List.of(
                new Request(question, 8, false),
                Request.asDeployed(interrupting, 2, Request.Reuse.NONE)));
    return previous -> Optional.ofNullable(requests.poll());
  }
}
