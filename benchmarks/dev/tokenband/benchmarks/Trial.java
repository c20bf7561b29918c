package dev.tokenband.benchmarks;

import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestParameters;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;

/**
 * One finished measurement of a comparison benchmark.
 *
 * @param slowdown null where the comparison ended without an estimate
 */
record Trial(
    int schemaVersion,
    String series,
    Outcome outcome,
    Double slowdown,
    double seconds,
    int starts) {
  static final int SCHEMA_VERSION = 1;

  /** A whole test, as a user runs it, timed from before its first server to its receipt. */
  static Trial ofTest(String series, TestPlan plan) {
    long began = System.nanoTime();
    Runner run = new Runner(plan, Progress.SILENT);
    try {
      run.run(new TestParameters(), () -> {});
    } catch (AssertionError regression) {
      // The receipt has it.
    } catch (VoidException undecided) {
      System.out.println(undecided.getMessage());
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    Comparison comparison = run.receipt().comparison();
    if (comparison == null) {
      throw new IllegalStateException(
          "The test ended before its comparison: " + run.receipt().verdicts());
    }
    return of(series, run.receipt().outcome(), comparison, Numbers.secondsSince(began));
  }

  static Trial of(String series, Outcome outcome, Comparison comparison, double seconds) {
    Double slowdown =
        comparison.changes().isEmpty() ? null : comparison.changes().get(0).slowdown();
    return new Trial(SCHEMA_VERSION, series, outcome, slowdown, seconds, comparison.starts());
  }
}
