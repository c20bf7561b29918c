package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.results.report.ConsoleSummary;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One test, from the machine-wide lock to its receipt, for both front ends. */
public final class Runner {
  private final TestPlan plan;
  private final Progress output;
  private final ReceiptRecorder ledger;
  private boolean missed;

  /** The test method. */
  @FunctionalInterface
  public interface Body {
    void run() throws Throwable;
  }

  public Runner(TestPlan plan, Progress output) {
    this.plan = plan;
    this.output = output;
    ledger = new ReceiptRecorder(plan.identity(), plan);
  }

  /** Leaves a receipt for a test whose annotations are wrong, in place of an earlier green one. */
  public static void reject(TestIdentity identity, Settings settings, TokenbandException wrong) {
    try {
      ReceiptRecorder ledger = new ReceiptRecorder(identity, null);
      ledger.end(Outcome.ERROR, wrong.getMessage());
      ledger.write();
      Publisher.afterTest(settings, ledger.file(TestReceipt.FILE_NAME), ledger.receipt());
    } catch (TokenbandException unwritable) {
      wrong.addSuppressed(unwritable);
    }
  }

  /**
   * Returns only if the test passed. A miss throws an AssertionError, nothing to judge a {@link
   * VoidException}, and a fault a {@link TokenbandException}.
   */
  public void run(TestParameters handles, Body body) throws Throwable {
    Throwable thrown = null;
    Throwable fault = null;
    try (MachineLock lock = MachineLock.acquire(plan.identity().name(), output);
        ServerUnderTest session = new ServerUnderTest(plan, ledger, output)) {
      Steps steps = new Steps(session);
      if (steps.start() && steps.measure()) {
        ledger.phase("test method");
        handles.bind(session);
        thrown = attempt(body);
        steps.judge(thrown == null);
        ledger.phase("done");
      }
    } catch (RuntimeException | Error e) {
      fault = e;
    } finally {
      handles.release();
    }
    finish(new TestEnding(ledger.verdicts, thrown, fault));
  }

  private static @Nullable Throwable attempt(Body body) {
    try {
      body.run();
      return null;
    } catch (Throwable e) {
      return e;
    }
  }

  private void finish(TestEnding ending) throws Throwable {
    missed = ending.missed();
    Throwable failure = ending.failure(plan.expectations().secretsWith(plan.server()));
    // A timeout's interrupt must not keep the receipt from being written.
    boolean interrupted = Thread.interrupted();
    try {
      ledger.end(ending.outcome(), ending.ownMessage());
      Path file = ledger.file(TestReceipt.FILE_NAME);
      TestReceipt receipt = ledger.receipt();
      output.say(ConsoleSummary.of(receipt, file));
      ledger.write();
      if (plan.concurrency() != null || plan.server() instanceof OpenAiPlan) {
        Disk.replace(
            ledger.file(RegistryRecord.FILE_NAME), Json.pretty(RegistryRecord.of(receipt)));
      }
      Publisher.afterTest(plan.settings(), file, receipt).forEach(output::say);
    } catch (TokenbandException unwritable) {
      if (failure == null) {
        throw unwritable;
      }
      failure.addSuppressed(unwritable);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Whether the test missed an expectation, also if it then ended as an error. */
  public boolean missed() {
    return missed;
  }

  /** The receipt as it stands, for a front end that reports in its own way. */
  public TestReceipt receipt() {
    return ledger.receipt();
  }
}
