package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ServerNeeds;

/**
 * A check-up's first request, which also tells how much context a launched server should get. The
 * parts are sized once the server is up, so one that offers less is not refused.
 *
 * @param sharedDepth what each of the server's slots should hold at once
 * @param depth what one request should be able to reach
 */
public record CheckupRoom(int sharedDepth, int depth) implements Scenario {
  private static final int USUAL_SHARED_DEPTH = 2048;

  static final FreshPrompts OPENING = new FreshPrompts(32, 8);

  /**
   * {@code askedDepth} is 0 without {@code @Context}. A baseline's key holds the size of the
   * context, and its memory figures follow it, so there it stays as recorded.
   */
  public static CheckupRoom of(int askedDepth, boolean forBaseline) {
    if (askedDepth != 0) {
      Require.atLeast(
          "@Context, as the depth of a @Checkup,", askedDepth, CheckupSizes.LEAST_DEPTH);
    }
    int shared = Math.max(askedDepth, USUAL_SHARED_DEPTH);
    return new CheckupRoom(
        shared, askedDepth > 0 || forBaseline ? shared : CheckupSizes.USUAL_DEPTH);
  }

  @Override
  public int context() {
    return CheckupSizes.LEAST_DEPTH;
  }

  @Override
  public int longestAnswer() {
    return CheckupSizes.LEAST_CONTEXT - context() - 1;
  }

  @Override
  public ServerNeeds.Room room() {
    return new ServerNeeds.Room(
        sharedDepth - context(),
        "The check-up's longest part",
        "Declare the traffic yourself",
        depth);
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    return OPENING.script(client, id);
  }
}
