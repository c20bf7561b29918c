package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Server;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.Launched;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens around a test method must not leave a green build or a green report. */
class LifecycleTest {
  @TempDir Path output;

  private Map<String, String> settings() {
    return Map.of("tokenband.output", output.toString(), "key", "hunter22", "size", "64");
  }

  static class OnBeforeEach {
    @BeforeEach
    @ExpectBand(min = 1e8)
    void prepare() {}

    @Test
    void plain() {}

    @Test
    @LlamaServer
    void gated() {}
  }

  abstract static class Base {
    @Test
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 0.001)
    void memory() {}
  }

  static class Ungated extends Base {
    @Test
    @Override
    void memory() {}
  }

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  @Context(16)
  static class Overriding extends Base {
    @Test
    @Override
    void memory() {}
  }

  static class BeforeAllThrows {
    @BeforeAll
    @SuppressWarnings("DoNotCallSuggester") // JUnit is its only caller.
    static void prepare() {
      throw new IllegalStateException("no disk for hunter22");
    }

    @Test
    @LlamaServer(args = "--api-key ${key} -ub ${size}")
    void gated() {}
  }

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  static class AfterEachThrows {
    @AfterEach
    void clean() {
      throw new IllegalStateException("dirty");
    }

    @Test
    void gated() {}
  }

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  static class Flaky {
    static int attempts;

    @Test
    void crashesOnce(Server server) throws Exception {
      if (++attempts == 1) {
        ProcessHandle process = ProcessHandle.of(server.pid().orElseThrow()).orElseThrow();
        process.destroyForcibly();
        process.onExit().get();
      }
    }

    @Test
    void voidOnce() {
      if (++attempts == 1) {
        throw new VoidException("VOID: not now");
      }
    }

    @Test
    void passes() {}
  }

  @Test
  void anAnnotationOnALifecycleMethodIsAnError() {
    assertThatThrownBy(() -> Launched.run(OnBeforeEach.class, settings()))
        .hasStackTraceContaining("OnBeforeEach#prepare is a @BeforeEach method");
  }

  @Test
  void anOverrideThatWouldDropEveryGateIsAnError() {
    assertThatThrownBy(() -> Launched.run(Ungated.class, settings()))
        .hasStackTraceContaining("overrides the gated test Base#memory");
  }

  @Test
  @NeedsServer
  void theExtensionRefusesOneAndKeepsAnOverriddenTestsBand() {
    assertThat(new Gate(OnBeforeEach.class, output).run("gated").error())
        .contains("@BeforeEach method");
    assertThat(new Gate(Overriding.class, output).run("memory").failure()).startsWith("REGRESSION");
  }

  @Test
  void aFailedBeforeAllLeavesARedReceiptWithoutItsSecret() {
    Launched.run(BeforeAllThrows.class, settings());

    assertThat(output.resolve(BeforeAllThrows.class.getName()).resolve("gated/receipt.json"))
        .content()
        .contains("\"outcome\": \"ERROR\"", "no disk", "-Dsize=64")
        .doesNotContain("hunter22");
    assertThat(output.resolve("summary.md")).content().contains("ERROR", "no disk");
  }

  @Test
  @NeedsServer
  void aFailedAfterEachTurnsAGreenReceiptRedInTheHistoryToo(@TempDir Path history)
      throws IOException {
    Launched.run(
        AfterEachThrows.class,
        Map.of(
            "tokenband.output", output.toString(),
            "tokenband.history", history.toString(),
            "tokenband.binary", RealServer.binary().executable().toString()));

    assertThat(output.resolve("summary.md")).content().contains("ERROR", "dirty");
    try (Stream<Path> files = Files.walk(history)) {
      assertThat(files.filter(Files::isRegularFile))
          .singleElement(InstanceOfAssertFactories.PATH)
          .content()
          .contains("\"outcome\": \"ERROR\"", "dirty");
    }
  }

  @Test
  @NeedsServer
  void aHistoryThatCannotBeWrittenLeavesARedReceipt() throws IOException {
    Path blocked = Files.writeString(output.resolve("file"), "").resolve("history");
    Gate.Result run = new Gate(Flaky.class, output).set("tokenband.history", blocked).run("passes");

    assertThat(run.error()).contains("history");
    assertThat(run.receipt().outcome()).isEqualTo(Outcome.ERROR);
    assertThat(run.printed()).doesNotContain("PASS");
  }

  @Test
  @NeedsServer
  void aRerunCannotUndoACrash() {
    Flaky.attempts = 0;
    Gate gate = new Gate(Flaky.class, output);
    gate.run("crashesOnce").error();

    Gate.Result again = gate.run("crashesOnce");
    assertThat(again.error()).contains("SIGKILL", "Not measured again");
    assertThat(again.file("server.log")).contains("system_info");
  }

  @Test
  @NeedsServer
  void aVoidAttemptRunsAgainAndKeepsItsFiles() {
    Flaky.attempts = 0;
    Gate gate = new Gate(Flaky.class, output);
    gate.run("voidOnce").error();

    Gate.Result again = gate.run("voidOnce").passed();
    assertThat(again.file("attempt-1/server.log")).contains("system_info");
    assertThat(again.file("attempt-1/receipt.json.earlier")).contains("not now");
  }
}
