package dev.tokenband.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepsTest {
  @TempDir Path folder;

  @Test
  void aFenceThatGaveWayEndsTheTestBeforeItsMethod() {
    TestPlan plan =
        new TestPlan(
            new TestIdentity("Some#test", "", folder, ""),
            Settings.from(Map.of()),
            new LlamaPlan("unused", "", "", "", List.of(), Map.of(), Duration.ofSeconds(1)),
            WorkloadPlan.DEFAULT,
            null,
            FencePlan.of(List.of(Fence.QUIET), "", ""),
            Expectations.NONE,
            null,
            false);
    ReceiptRecorder ledger = new ReceiptRecorder(plan.identity(), plan);
    try (ServerUnderTest session = new ServerUnderTest(plan, ledger, Progress.SILENT)) {
      ledger.fences.hold(Fence.QUIET);
      assertThat(new Steps(session).measure()).isTrue();

      ledger.fences.miss(Fence.QUIET, "run 4 was disturbed");
      assertThat(new Steps(session).measure()).isFalse();
    }
    assertThat(Misses.message(ledger.verdicts))
        .isEqualTo("VOID fence QUIET: not held: run 4 was disturbed");
  }
}
