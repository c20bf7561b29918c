package dev.tokenband.features.bands;

import static dev.tokenband.TokenbandAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.Fence;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Receipt;
import dev.tokenband.ReceiptAssert;
import dev.tokenband.Results;
import dev.tokenband.Server;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The AssertJ assertions, on one real receipt that is read back from its file. */
@NeedsServer
class AssertionsTest {
  @TempDir static Path output;
  private static Receipt receipt;
  private static Server escaped;

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  @Context(64)
  @Workload(tokens = 256)
  static class Suite {
    @Test
    void live(Receipt receipt, Server server) {
      assertThat(receipt).refusedDraftHead().decodeAt(64).isGreaterThan(0.01);
      assertThat(server.measure(40, 256).decodeTokS()).isPositive();
      assertThat(receipt.samples(Metric.DECODE, 64)).hasSize(3);
      assertThatThrownBy(() -> server.get("/no-such-route")).hasMessageContaining("404");
      escaped = server;
    }

    @Test
    void regression(Receipt receipt) {
      assertThat(receipt).decodeAt(64).isBetween(1e9, 2e9);
    }

    @Test
    void unmeasured(Receipt receipt) {
      assertThat(receipt).decodeAt(4096).isGreaterThan(1);
    }
  }

  @BeforeAll
  static void measure() {
    receipt =
        Results.read(
            new Gate(Suite.class, output).run("live").passed().folder().resolve("receipt.json"));
  }

  private static void misses(String start, Consumer<ReceiptAssert> assertion) {
    assertThatThrownBy(() -> assertion.accept(assertThat(receipt)))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith(start);
  }

  private static void isVoid(Consumer<ReceiptAssert> assertion) {
    assertThatThrownBy(() -> assertion.accept(assertThat(receipt)))
        .isInstanceOf(VoidException.class)
        .hasMessageStartingWith("VOID");
  }

  @Test
  void theSetUpCanPass() {
    assertThat(receipt)
        .hasCpuFeatures("SSE3")
        .refusedDraftHead()
        .hasPlacement(Placement.CPU)
        .heldFence(Fence.NETNS);
    assertThat(receipt.draftHead()).contains(DraftHead.REFUSED);
    assertThat(receipt.placement()).contains(Placement.CPU);
    assertThat(receipt.fencesHeld()).contains(Fence.NETNS).doesNotContain(Fence.QUIET);
    assertThat(receipt.buildArchs()).isEmpty();
  }

  @Test
  void theSetUpCanFail() {
    misses("REGRESSION build arch", a -> a.hasBuildArch("860"));
    misses("REGRESSION build arch", a -> a.includesBuildArch("860"));
    misses("REGRESSION build arch", a -> a.hasCpuFeatures("AMX_INT8"));
    misses("REGRESSION draft head", ReceiptAssert::loadedDraftHead);
    misses("REGRESSION draft head", a -> a.hasDraftAcceptanceOfAtLeast(0.5));
    misses("REGRESSION placement", a -> a.hasPlacement(Placement.HYBRID, 100));
    isVoid(a -> a.heldFence(Fence.QUIET));
  }

  @Test
  void figuresAreJudgedInTheWordsOfABand() {
    double median = receipt.median(Metric.DECODE, 64).orElseThrow();

    assertThat(receipt)
        .decodeAt(64)
        .isBetween(median, median)
        .isGreaterThanOrEqualTo(median)
        .isLessThanOrEqualTo(median)
        .isPositive();
    assertThat(receipt).isNoSlowerThan(receipt, 0).prefillAt(64).isGreaterThan(0.01);
    misses("REGRESSION decode at 64", a -> a.decodeAt(64).isGreaterThan(2 * median));
    misses("OUTSIDE BAND decode at 64", a -> a.decodeAt(64).isLessThan(median / 2));
    misses("REGRESSION TTFT at 64", a -> a.ttftAt(64).isLessThan(1e-6));
    misses("", a -> a.decodeAt(64).isGreaterThan(median));
    isVoid(a -> a.decodeAt(64).isBetween(0.01, 0.02, 0, 0.03));
  }

  @Test
  void whatWasNotMeasuredIsVoidAndNeverZero() {
    isVoid(a -> a.decodeAt(65));
    isVoid(a -> a.metricAt(Metric.DECODE, 64, 2));
    isVoid(a -> a.metricAt(Metric.DECODE, 64, 1, 99));
    assertThat(receipt.median(Metric.DECODE, 65)).isEmpty();
    assertThat(receipt.slowdown(Metric.DECODE, 64)).isEmpty();
  }

  @Test
  void anAssertionEndsATestAsItsAnnotationWould() {
    Gate gate = new Gate(Suite.class, output).set("tokenband.void", "skip");

    Gate.Result regression = gate.run("regression");
    assertThat(regression.failure()).startsWith("REGRESSION decode at 64");
    assertThat(regression.receipt().outcome()).isEqualTo(Outcome.REGRESSION);
    assertThat(gate.run("unmeasured").skip())
        .startsWith("VOID decode at 4096: not measured (there is decode at 64)");
  }

  @Test
  void theServerIsGoneAfterItsTest() {
    assertThatThrownBy(() -> escaped.get("/health"))
        .hasMessageContaining("only inside its test method");
  }
}
