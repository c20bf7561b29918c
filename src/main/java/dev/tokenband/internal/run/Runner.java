package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.report.ConsoleSummary;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Console;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one test, from the machine-wide lock to its receipt. Every front end ends up here. */
public final class Runner {
  private Runner() {}

  /** The test method. */
  @FunctionalInterface
  public interface Body {
    void run() throws Throwable;
  }

  /** Leaves a receipt for a test that is declared wrongly, in place of an earlier green one. */
  public static void reject(
      TestIdentity identity, Settings settings, Secrets secrets, TokenbandException wrong) {
    try {
      Publisher.withdraw(settings);
      ReceiptRecorder recorder = new ReceiptRecorder(identity, null);
      recorder.end(Outcome.ERROR, secrets.mask(String.valueOf(wrong.getMessage())));
      Publisher.afterTest(settings, recorder.write(), recorder.receipt());
    } catch (TokenbandException unwritable) {
      wrong.addSuppressed(unwritable);
    }
  }

  /** Runs a test that has no method of its own. */
  public static TestResult run(TestDefinition test, Progress output) {
    return run(test, null, output, new TestParameters(), () -> {});
  }

  /** The same, for a caller that has more to print before the verdict's line. */
  public static TestResult run(
      TestDefinition test, Progress output, Consumer<TestResult> beforeVerdict) {
    return run(test, null, output, new TestParameters(), () -> {}, beforeVerdict);
  }

  /** {@code sharing} is null for a test with a server of its own. */
  public static TestResult run(
      TestDefinition test,
      @Nullable ServerSharing sharing,
      Progress output,
      TestParameters parameters,
      Body body) {
    return run(test, sharing, output, parameters, body, result -> {});
  }

  private static TestResult run(
      TestDefinition test,
      @Nullable ServerSharing sharing,
      Progress output,
      TestParameters parameters,
      Body body,
      Consumer<TestResult> beforeVerdict) {
    Settings settings = test.plan().settings();
    Publisher.withdraw(settings);
    try (Console console = Console.over(output, settings.verbose())) {
      TestResult result = perform(test, sharing, console, parameters, body);
      console.say(ConsoleSummary.of(result.receipt(), result.file(), settings.verbose()));
      beforeVerdict.accept(result);
      console.say(ConsoleSummary.verdict(result.receipt()));
      return result;
    }
  }

  private static TestResult perform(
      TestDefinition test,
      @Nullable ServerSharing sharing,
      Progress output,
      TestParameters parameters,
      Body body) {
    TestPlan plan = test.plan();
    ReceiptRecorder recorder = new ReceiptRecorder(plan.identity(), plan);
    Throwable thrown = null;
    Throwable fault = null;
    try (ServerPool pool =
        sharing == null ? test.openPool(output) : new ServerPool(plan, sharing.needs(), output)) {
      pool.prepare(plan.server());
      test.checks().forEach(check -> check.prepare(pool));
      try (MachineTurn turn = MachineTurn.await(plan, sharing, output);
          ServerUnderTest server = new ServerUnderTest(plan, pool, turn, recorder, output)) {
        TestSteps steps = new TestSteps(test, pool, server, recorder, output);
        if (steps.start() && steps.measureAll()) {
          recorder.phase("test method");
          parameters.bind(server, recorder::result);
          thrown = attempt(body);
          steps.judge(thrown == null);
          recorder.phase("done");
        }
        // After a fault or an error of the method, the server may be hung or busy.
        if (thrown == null || thrown instanceof AssertionError) {
          server.leaveRunningIfShared();
        }
      }
    } catch (RuntimeException | Error e) {
      fault = e;
    } finally {
      parameters.release();
    }
    return finish(
        test, recorder, new TestEnding(recorder.receipt().verdicts(), thrown, fault), output);
  }

  private static @Nullable Throwable attempt(Body body) {
    try {
      body.run();
      return null;
    } catch (Throwable e) {
      return e;
    }
  }

  private static TestResult finish(
      TestDefinition test, ReceiptRecorder recorder, TestEnding ending, Progress output) {
    TestPlan plan = test.plan();
    Throwable failure = ending.failure(plan.secrets());
    Path file = plan.file(TestReceipt.FILE_NAME);
    recorder.end(ending.outcome(), ending.ownMessage());
    TestReceipt receipt = recorder.receipt();
    // A timeout's interrupt must not keep the receipt from being written.
    boolean interrupted = Thread.interrupted();
    List<String> markers = List.of();
    try {
      recorder.write();
      // The registry has no row for an arrival rate.
      if (!test.traffic().scheduled()
          && (test.traffic().overlapping() || plan.server().leavesRegistryRecord())) {
        Disk.replace(plan.file(RegistryRecord.FILE_NAME), Json.pretty(RegistryRecord.of(receipt)));
      }
      markers = Publisher.afterTest(plan.settings(), file, receipt);
    } catch (TokenbandException unwritable) {
      if (failure == null) {
        failure = unwritable;
        receipt = endAsError(recorder, unwritable);
      } else {
        failure.addSuppressed(unwritable);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }

    markers.forEach(output::say);
    return new TestResult(receipt, file, failure, ending.missed());
  }

  /** A test that fails only now, as on a read-only history, must not leave a green receipt. */
  private static TestReceipt endAsError(ReceiptRecorder recorder, TokenbandException cause) {
    recorder.end(Outcome.ERROR, cause.getMessage());
    try {
      recorder.write();
    } catch (TokenbandException unwritable) {
      cause.addSuppressed(unwritable);
    }
    return recorder.receipt();
  }
}
