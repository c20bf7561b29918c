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
 * One long prompt that is sent in growing stages, so that each adds to what the server has cached.
 */
record StagedPrompt(List<Integer> stages, int longestAnswer) implements Scenario {
  @Override
  public int context() {
    return stages.get(stages.size() - 1);
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    String text = client.prompt(context(), id.serial()).text();
    Deque<Request> requests = new ArrayDeque<>();
    int seen = 0;
    for (int depth : stages) {
      int end =
          text.offsetByCodePoints(
              0, (int) ((long) text.codePointCount(0, text.length()) * depth / context()));
      requests.add(
          Request.asDeployed(
              Prompt.ofText(text.substring(0, end), depth),
              longestAnswer,
              new Request.Reuse(seen, 0)));
      seen = depth;
    }
    return previous -> Optional.ofNullable(requests.poll());
  }
}
