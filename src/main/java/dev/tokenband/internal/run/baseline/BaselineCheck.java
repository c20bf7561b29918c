package dev.tokenband.internal.run.baseline;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code @ExpectBaseline} in one test: it either records an entry or is judged against one. */
public final class BaselineCheck implements Check {
  private final BaselinePlan plan;
  private final boolean asksToRecord;
  private final List<List<Series>> starts = new ArrayList<>();
  private boolean records;
  private @Nullable Baseline baseline;

  public BaselineCheck(BaselinePlan plan, Settings settings) {
    this.plan = plan;
    asksToRecord = settings.record();
  }

  public Path file() {
    return plan.file();
  }

  @Override
  public Needs needs() {
    boolean ofTheProcess =
        plan.metrics().stream().anyMatch(metric -> MetricTraits.of(metric).fromSensor());
    return new Needs(true, ofTheProcess, false, baseline == null ? List.of() : baseline.bands());
  }

  @Override
  public void prepare(ServerPool servers) {
    records = Baselines.isRecordable(plan) && asksToRecord;
  }

  /** The entry's key holds facts about the running server, so it is looked up only now. */
  @Override
  public Findings atReady(CheckContext test, Setup setup) {
    if (records) {
      return Findings.NONE;
    }
    baseline = Baselines.find(plan, key(test), test.plan().identity().repeatCommand());
    return Findings.of(baseline.missing().stream().toList());
  }

  /** Known once the server is ready. Empty while one is recorded. */
  public Optional<Baseline> found() {
    return Optional.ofNullable(baseline);
  }

  @Override
  public Findings measure(CheckContext test) {
    starts.add(test.receipt().series());
    while (records && starts.size() < Baselines.STARTS) {
      test.progress()
          .status(
              "Recording the baseline: start " + (starts.size() + 1) + " of " + Baselines.STARTS);
      test.stopServer();
      starts.add(test.measure());
    }
    return Findings.NONE;
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    TestReceipt receipt = test.receipt();
    SetupDifferences.Side now = SetupDifferences.Side.of(receipt);
    if (baseline != null) {
      baseline.reach(receipt.series()).forEach(test.progress()::detail);
      return Findings.of(baseline.judge(receipt.series(), now)).warnedBy(baseline.warnings());
    }
    if (Misses.worst(receipt.verdicts()) != Outcome.PASS) {
      return Findings.of(
          List.of(
              Verdict.of(
                  Outcome.VOID, "baseline", "not recorded, since another expectation was missed")));
    }
    if (!methodPassed) {
      test.progress().say("The baseline was not recorded, since the test method did not pass.");
      return Findings.NONE;
    }
    test.stopServer(); // Throws if the server has crashed since its last run.
    Baselines.record(
            plan,
            key(test),
            starts,
            requireNonNull(receipt.setup()),
            receipt.machine(),
            now.acceptance())
        .forEach(test.progress()::say);
    return Findings.of(
        List.of(
            Verdict.of(Outcome.PASS, "baseline", "recorded in " + UserPaths.shown(plan.file()))
                .warnedBy("The baseline was recorded, not judged.")));
  }

  static KeyMigration key(CheckContext test) {
    TestReceipt receipt = test.receipt();
    BaselineKey key =
        BaselineKey.of(
            test.plan(),
            test.traffic().keyParts(),
            requireNonNull(receipt.setup()),
            receipt.machine());
    return new KeyMigration(
        key, test.plan().identity().invocation(), test.plan().workload().corpus());
  }
}
