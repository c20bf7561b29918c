package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;

/**
 * One request, sent once that many clients have left in the middle of their answers. A server that
 * goes on writing those keeps it waiting.
 */
public record AfterLeavers(int leavers) implements LoadPattern {
  /** Long enough to still be running, and short enough for the smallest context. */
  private static final int ABANDONED_TOKENS = 256;

  @Override
  public int streams() {
    return 1;
  }

  @Override
  public boolean overlapping() {
    return false;
  }

  @Override
  public int scriptsAhead() {
    return leavers + 1;
  }

  @Override
  public String noun() {
    return "run";
  }

  @Override
  public LoadReport run(LoadTarget target) {
    List<Callable<Boolean>> leaving = new ArrayList<>();
    for (int i = 0; i < leavers; i++) {
      Request request = target.nextScript().next(null).orElseThrow().withTokens(ABANDONED_TOKENS);
      leaving.add(() -> leaveAtTheFirstToken(target.client(), request));
    }
    var unused = LoadThreads.inParallel("leaver", leavers, leaving);
    return new OneAtATime().run(target);
  }

  private static boolean leaveAtTheFirstToken(InferenceClient client, Request request) {
    try {
      client.generate(
          request,
          (nanos, tokensSoFar) -> {
            throw new CancellationException();
          });
      return false;
    } catch (CancellationException closedTheConnection) {
      return true;
    }
  }
}
