package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Waits for a started server, and stops waiting as soon as it has exited. */
public final class Readiness {
  private static final long LONGEST_PAUSE_MILLIS = 200;

  private Readiness() {}

  /**
   * Returns once {@code ready} is true. A probe that reaches nothing counts as not ready.
   *
   * @param progress hears every few seconds how long the wait has been
   */
  public static void await(
      ServerProcess process, Path log, Duration limit, BooleanSupplier ready, Progress progress) {
    long started = System.nanoTime();
    Progress seldom = progress.atMostEvery(Duration.ofSeconds(5));
    while (!probe(ready)) {
      double waited = Numbers.secondsSince(started);
      if (process.onExit().isDone()) {
        throw ExitDiagnosis.exited(process, log, "before it was ready");
      }
      Optional<String> problem = process.startProblem();
      if (problem.isPresent()) {
        throw new TokenbandException(problem.get());
      }
      if (waited > limit.toSeconds()) {
        throw ExitDiagnosis.withLog(
            "The server was not ready after %s s. Raise startupSeconds if it was still loading; otherwise it hung."
                .formatted(limit.toSeconds()),
            log);
      }
      seldom.say("Loading the model: " + Numbers.duration(waited) + " so far");
      // The pause stays a small share of the wait so far, which is reported as the start-up time.
      pause(Math.min(LONGEST_PAUSE_MILLIS, 4 + (long) (waited * 20)));
    }
  }

  private static boolean probe(BooleanSupplier ready) {
    try {
      return ready.getAsBoolean();
    } catch (TokenbandException notYet) {
      return false;
    }
  }

  public static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the server", e);
    }
  }
}
