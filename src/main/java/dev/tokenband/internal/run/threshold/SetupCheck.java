package dev.tokenband.internal.run.threshold;

import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import java.util.Optional;

/** What the log must show: judged at ready, and drafting again at the end. */
public record SetupCheck(Expectations expected) implements Check {
  @Override
  public Needs needs() {
    return expected.draft() == null || Double.isNaN(expected.draft().minAcceptance())
        ? Needs.NOTHING
        : Needs.SERIES;
  }

  @Override
  public Findings atReady(CheckContext test, Setup setup) {
    return Findings.of(SetupProofs.of(setup).atReady(expected));
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    SetupProofs proofs =
        SetupProofs.of(ResultFiles.of(test.plan().file(TestReceipt.FILE_NAME), test.receipt()));
    return Findings.of(
        Optional.ofNullable(expected.draft()).flatMap(proofs::drafting).stream().toList());
  }
}
