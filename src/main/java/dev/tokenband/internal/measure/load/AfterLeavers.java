package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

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
    ExecutorService pool =
        Executors.newFixedThreadPool(leavers, work -> LoadThreads.create("leaver", work));
    try {
      List<Callable<Boolean>> leaving = new ArrayList<>();
      for (int i = 0; i < leavers; i++) {
        Request request = target.nextScript().next(null).orElseThrow().withTokens(ABANDONED_TOKENS);
        leaving.add(() -> leaveAtTheFirstToken(target.client(), request));
      }
      for (Future<Boolean> left : pool.invokeAll(leaving)) {
        var unused = left.get();
      }
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the streams", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof TokenbandException named ? named : new IllegalStateException(e);
    } finally {
      LoadThreads.stop(pool);
    }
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
