package dev.tokenband.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Fence;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestStepsTest {
  @TempDir Path folder;

  @Test
  void aFenceThatGaveWayEndsTheTestBeforeItsMethod() {
    Tokenband builder =
        Tokenband.test("steps")
            .llamaServer(server -> {})
            .fenced(fences -> fences.value(Fence.QUIET));
    TestDefinition test =
        new DefinitionReader(builder.declaration(), Settings.from(Map.of()), Placeholders.none())
            .read(secrets -> new TestIdentity("Some#test", "", folder, ""), false);
    ReceiptRecorder recorder = new ReceiptRecorder(test.plan().identity(), test.plan());
    TestSteps steps = new TestSteps(test, null, null, recorder, Progress.SILENT);

    recorder.quiet(Optional.empty());
    assertThat(steps.measureAll()).isTrue();
    recorder.disturbed("run", "run 4 was disturbed");
    assertThat(steps.measureAll()).isFalse();
    assertThat(Misses.message(recorder.receipt().verdicts()))
        .isEqualTo("VOID fence QUIET: not held: run 4 was disturbed");
  }
}
