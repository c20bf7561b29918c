package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ServerNeeds;

/**
 * Stands for a check-up while the server is sized, before the parts' own lengths are known. The
 * server gets room for the longest part, but one that offers less is not refused.
 */
public record CheckupRoom(int longestPrompt, int spareTokens) implements Scenario {
  public static final int USUAL_LONGEST_PROMPT = 2048;

  public static CheckupRoom upTo(int longestPrompt) {
    int least = CheckupSizes.SMALLEST.longPrompt();
    Require.atLeast("@Context, as the longest prompt of a @Checkup,", longestPrompt, least);
    return new CheckupRoom(least, Math.max(longestPrompt, CheckupSizes.LONGEST_ANSWER) - least);
  }

  @Override
  public int context() {
    return longestPrompt;
  }

  @Override
  public int longestAnswer() {
    return CheckupSizes.LEAST_CONTEXT - longestPrompt - 1;
  }

  @Override
  public ServerNeeds.Room room() {
    return new ServerNeeds.Room(
        spareTokens, "The check-up's longest part", "Declare the traffic yourself");
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    throw new IllegalStateException("A check-up chooses its experiments when the server is ready");
  }
}
