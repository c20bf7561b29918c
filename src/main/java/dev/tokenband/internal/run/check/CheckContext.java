package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the runner offers a check. */
public interface CheckContext {
  TestPlan plan();

  Traffic traffic();

  ServerPool servers();

  Progress progress();

  /** The server under test. After a sweep, that is its winner. */
  ServerPlan server();

  /** All that has been found so far. */
  TestReceipt receipt();

  /** Measures the test's traffic on the server under test, and starts it if it is not up. */
  List<Series> measure();

  /** Does something with the server under test that is not part of the test's figures. */
  <T> T withServer(Function<ServerHandle, T> job);

  /**
   * Hands over the running server under test, for the caller to stop. One that has been measured is
   * stopped instead, since it no longer is like a fresh start.
   */
  Optional<ServerHandle> takeServer();

  /** Stops the server under test. Throws if it had crashed. */
  void stopServer();

  /** Hands over findings before the step has ended, so that they survive a kill. */
  void report(Findings soFar);
}
