package dev.tokenband.internal.run.check;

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
  /** What it asks of the runner. */
  default Needs needs() {
    return Needs.NOTHING;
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

  /** Takes measurements of its own. Verdicts wait for {@link #judge}. */
  default Findings measure(CheckContext test) {
    return Findings.NONE;
  }

  /** Runs after the test method, and only if the required fences held. */
  default Findings judge(CheckContext test, boolean methodPassed) {
    return Findings.NONE;
  }
}
