package dev.tokenband.benchmarks;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.run.compare.StartJournal;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;

/**
 * One finished measurement of a comparison benchmark.
 *
 * @param outcome null where nothing was compared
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
  static Trial ofTest(String series, Tokenband test) {
    long began = System.nanoTime();
    TestDefinition defined = Setting.define(test);
    // Or it would go on from an earlier trial that ran out of time.
    Disk.deleteTree(defined.plan().file(StartJournal.FILE_NAME));
    TestResult result = Runner.run(defined, Progress.SILENT);
    Comparison comparison = result.receipt().comparison();
    if (comparison == null || result.receipt().outcome() == Outcome.ERROR) {
      throw new IllegalStateException(
          "The test ended before its comparison did.", result.failure());
    }
    if (result.failure() instanceof VoidException undecided) {
      System.out.println(undecided.getMessage());
    }
    return of(series, result.receipt().outcome(), comparison, Numbers.secondsSince(began));
  }

  static Trial of(String series, Outcome outcome, Comparison comparison, double seconds) {
    Double slowdown =
        comparison.changes().isEmpty() ? null : comparison.changes().get(0).slowdown();
    return new Trial(SCHEMA_VERSION, series, outcome, slowdown, seconds, comparison.starts());
  }
}
