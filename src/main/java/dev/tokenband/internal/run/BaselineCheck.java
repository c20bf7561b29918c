package dev.tokenband.internal.run;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.run.baseline.Baseline;
import dev.tokenband.internal.run.baseline.BaselineKey;
import dev.tokenband.internal.run.baseline.Baselines;
import dev.tokenband.internal.support.UserPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code @ExpectBaseline} in one test: it either records an entry or is judged against one. */
final class BaselineCheck {
  private final ServerUnderTest session;
  private final BaselinePlan plan;
  private final boolean records;
  private @Nullable Baseline baseline;
  private List<List<Series>> recorded = List.of();

  /** Checks the file, so that a bad one is known before a server starts. */
  BaselineCheck(ServerUnderTest session, BaselinePlan plan) {
    this.session = session;
    this.plan = plan;
    records = Baselines.isRecordable(plan) && session.plan.settings().record();
  }

  /** Looks the entry up once the server is ready, and returns a VOID if there is none. */
  Optional<Verdict> lookUp() {
    if (records) {
      return Optional.empty();
    }
    baseline = Baselines.find(plan, key(), session.plan.identity().repeatCommand());
    return baseline.missing();
  }

  List<Band> bands() {
    return baseline == null ? List.of() : baseline.bands();
  }

  /** When recording, goes on from the first start's series to as many starts as an entry needs. */
  void measureMoreStarts(List<Series> first, Supplier<List<Series>> measureAgain) {
    if (!records) {
      return;
    }
    List<List<Series>> starts = new ArrayList<>(List.of(first));
    while (starts.size() < Baselines.STARTS) {
      session.progress.say(
          "Recording the baseline: start " + (starts.size() + 1) + " of " + Baselines.STARTS);
      session.stop();
      starts.add(measureAgain.get());
    }
    recorded = starts;
  }

  /** Writes the entry only now, so that a test which missed anything else records nothing. */
  List<Verdict> judge(boolean methodPassed) {
    ReceiptRecorder ledger = session.ledger;
    SetupDifferences.Side now = SetupDifferences.Side.of(ledger.receipt());
    if (baseline != null) {
      return baseline.judge(ledger.series, now);
    }
    if (Misses.worst(ledger.verdicts) != Outcome.PASS) {
      return List.of(
          Verdict.of(
              Outcome.VOID, "baseline", "not recorded, since another expectation was missed"));
    }
    if (!methodPassed) {
      session.progress.say("The baseline was not recorded, since the test method did not pass.");
      return List.of();
    }
    session.stop(); // Throws if the server has crashed since its last run.
    Baselines.record(plan, key(), recorded, setup(), ledger.machine(), now.acceptance())
        .forEach(session.progress::say);
    return List.of(
        Verdict.of(Outcome.PASS, "baseline", "recorded in " + UserPaths.shown(plan.file()))
            .warnedBy("The baseline was recorded, not judged."));
  }

  private BaselineKey key() {
    return BaselineKey.of(session.plan, setup(), session.ledger.machine());
  }

  private Setup setup() {
    return requireNonNull(session.ledger.receipt().setup());
  }
}
