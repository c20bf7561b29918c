package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.server.ServerPool;
import java.util.List;
import java.util.Optional;

/**
 * One expectation of a test. The runner calls these steps in order, and a check implements those
 * that it needs. It returns what it finds, and never writes to the receipt. One instance serves one
 * run of one test.
 */
public interface Check {
  /** Whether the test's traffic must be measured on the server under test. */
  default boolean needsSeries() {
    return false;
  }

  /** Whether it starts servers again and again, so that saving their contexts pays. */
  default boolean startsServers() {
    return false;
  }

  /** Whether it cannot use a server that other tests have used. */
  default boolean needsFreshServer() {
    return startsServers();
  }

  /** Refuses what cannot work. It runs before the wait for the machine's lock. */
  default void prepare(ServerPool servers) {}

  /** Runs before the server under test starts. A miss ends the test. */
  default Findings beforeStart(CheckContext test) {
    return Findings.NONE;
  }

  /** Runs when the server is ready, before anything is measured. A miss ends the test. */
  default Findings atReady(CheckContext test, Setup setup) {
    return Findings.NONE;
  }

  /**
   * Experiments that it chooses once the server is ready, in place of those of the test's traffic.
   */
  default Optional<List<Experiment>> experiments(CheckContext test) {
    return Optional.empty();
  }

  /** The bands that it will judge, so that samples on both sides of an edge can be repeated. */
  default List<Band> bands() {
    return List.of();
  }

  /** Takes measurements of its own. Verdicts wait for {@link #judge}. */
  default Findings measure(CheckContext test) {
    return Findings.NONE;
  }

  /** Runs after the test method, and only if the required fences held. */
  default Findings judge(CheckContext test, boolean methodPassed) {
    return Findings.NONE;
  }
}
