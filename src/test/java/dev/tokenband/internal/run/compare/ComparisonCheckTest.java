package dev.tokenband.internal.run.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Context;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.Tokenband;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.SlowToStart;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real server. Slowdowns are manifold and detect is wide, so no noise can change a verdict. */
@NeedsServer
class ComparisonCheckTest {
  private static final String FAST = "synthetic:dense,width=64,layers=4";
  private static final String SLOW = "synthetic:dense,width=64,layers=24";

  @TempDir Path output;

  @LlamaServer(model = SLOW, args = "-t 1")
  @Context(128)
  @Workload(tokens = 32)
  static class Suite {
    @Test
    @ExpectNoSlowerThan(model = FAST, detect = 0.3, metrics = Metric.DECODE)
    void slower() {}

    @Test
    @ExpectNoSlowerThan(
        model = FAST,
        detect = 0.3,
        metrics = {Metric.PREFILL, Metric.TTFT_MS})
    void slowerPrefill() {}

    @Test
    @LlamaServer(model = FAST, args = "-t 1")
    @ExpectNoSlowerThan(model = SLOW)
    void faster(Receipt receipt, Server server) {
      assertThat(receipt.slowdown(Metric.DECODE, 128).orElseThrow()).isLessThan(-1);
      assertThat(server.get("/health")).contains("ok");
    }

    @Test
    @LlamaServer(model = "${model}", args = "-t 1")
    @Context(512)
    @ExpectNoSlowerThan(args = "-t 1", detect = 0.999, metrics = Metric.DECODE)
    void unchanged() {}

    @Test
    @LlamaServer(model = "synthetic:mtp,width=64", args = "-t 1")
    @ExpectNoSlowerThan(
        args = "-t 1 --spec-type draft-mtp --spec-draft-p-min 0",
        detect = 0.999,
        metrics = Metric.DECODE)
    void drafting() {}

    @Test
    @LlamaServer(
        model = "${gguf}",
        args = "-t 1 -td 1 -md ${gguf} --spec-type draft-simple --spec-draft-p-min 0")
    @ExpectNoSlowerThan(model = "${gguf}", detect = 0.999)
    void draftModel() {}

    @Test
    @OpenAiServer(
        url = "http://127.0.0.1:${port}",
        command = "${binary} -m ${gguf} --port ${port} -t 1")
    @ExpectNoSlowerThan(command = "${binary} -m ${gguf} --port ${port} -t 1", detect = 0.999)
    void onePort() {}

    @Test
    @LlamaServer(model = FAST, args = "-t 1")
    @ExpectNoSlowerThan(
        release = "${release}",
        model = SLOW,
        detect = 0.3,
        metrics = {Metric.DECODE, Metric.PREFILL})
    void olderRelease() {}

    @Test
    @ExpectNoSlowerThan(binary = "${slow}", budgetSeconds = 1)
    void undecidable() {}

    @Test
    @ExpectNoSlowerThan(args = "--lora /no/such/adapter.gguf")
    void brokenReference() {}

    @Test
    @LlamaServer(model = FAST, args = "-t 1")
    @ExpectNoSlowerThan(args = "-t 1", detect = 0.999, starts = 7)
    void sevenStarts() {}

    @Test
    @ExpectNoSlowerThan
    void nothingNamed() {}
  }

  private Gate gate() {
    return new Gate(Suite.class, output);
  }

  @Test
  void aSlowerServerFailsWithItsIntervalAndWhatDiffered() {
    Gate.Result result = gate().run("slower");

    assertThat(result.failure())
        .startsWith("REGRESSION decode at 128: ")
        .contains("% slower than model " + FAST + " (99% interval ", "What differed");
    assertThat(result.printed())
        .contains("not judged, since model " + FAST + " has another model: divergence ");
    Comparison comparison = result.receipt().comparison();
    assertThat(comparison.mode()).isIn(Comparison.SLICED, Comparison.INTERLEAVED);
    assertThat(comparison.changes().get(0).slowdown()).isGreaterThan(0.5);
    assertThat(result.file(PairRow.FILE_NAME).lines())
        .filteredOn(line -> line.contains("DECODE"))
        .hasSize(comparison.starts())
        .hasSizeGreaterThanOrEqualTo(4);
    assertThat(result.folder().resolve("contexts")).doesNotExist();
  }

  /** Whole requests in turn would keep the verdicts, and only make them slower and noisier. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void serversOnTheCpuAreTimeSlicedAndTheTestsOwnStartIsTheFirstOfThoseAskedFor() {
    Gate.Result result = gate().run("sevenStarts").passed();

    Comparison comparison = result.receipt().comparison();
    assertThat(comparison.mode()).isEqualTo(Comparison.SLICED);
    assertThat(comparison.starts()).isGreaterThanOrEqualTo(7);
    assertThat(comparison.loads()).isEqualTo(2 * comparison.starts());
    assertThat(result.file("server.log"))
        .as("the first start did the first round's work")
        .containsPattern("eval time =.*/ +32 tokens");
    assertThat(comparison.changes())
        .map(Comparison.Change::subject)
        .containsExactly("decode at 128", "TTFT at 128");
  }

  @Test
  void soDoesASlowerPrefill() {
    assertThat(gate().run("slowerPrefill").failure())
        .startsWith("REGRESSION ")
        .contains("prefill at 128: ", "TTFT at 128: ");
  }

  @Test
  void aFasterServerPassesAndTheTestMethodSeesByHowMuch() {
    assertThat(gate().run("faster").passed().printed()).contains(" faster than model " + SLOW);
  }

  @ParameterizedTest
  @ValueSource(strings = {FAST, "synthetic:mtp,width=64"})
  void anUnchangedServerPassesOnARestoredContext(String model) {
    Gate.Result result = gate().set("model", model).run("unchanged").passed();

    assertThat(result.printed())
        .contains("Both sides of the comparison are identical")
        .doesNotContain("anew");
    assertThat(result.receipt().answers().beyondRounding()).isFalse();
    // The log is of the last start, where only the client's short probes were evaluated whole.
    assertThat(promptTokensEvaluated(result.file("comparison-reference.log")))
        .isNotEmpty()
        .allMatch(tokens -> tokens < 256);
  }

  private static List<Integer> promptTokensEvaluated(String log) {
    return Pattern.compile("prompt eval time =.*?/ +(\\d+) tokens")
        .matcher(log)
        .results()
        .map(match -> Integer.valueOf(match.group(1)))
        .toList();
  }

  @Test
  void aRealDraftHeadIsComparedAndNamedAsADifference() {
    Gate.Result result = gate().run("drafting").passed();

    assertThat(result.receipt().comparison().differences())
        .anyMatch(line -> line.startsWith("draft head"));
    assertThat(result.file("comparison-reference.log")).contains("draft acceptance");
  }

  /**
   * After a restore, the draft model would know nothing of the prompt and none would be accepted.
   */
  @Test
  void aDraftModelDraftsAsWellInTheLastStartAsInALongRun() {
    Gate.Result result = gate().set("gguf", RealServer.model(FAST)).run("draftModel").passed();

    assertThat(result.file("comparison-server.log"))
        .containsPattern("draft acceptance (rate )?= (1|0\\.[5-9])");
  }

  @Test
  void commandsThatListenOnOnePortTakeTurns() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Gate gate =
        gate().set("binary", RealServer.binary().executable()).set("gguf", RealServer.model(FAST));

    assertThat(gate.set("port", port).run("onePort").passed().printed())
        .contains("alternating starts", "same address");
  }

  @ParameterizedTest
  @Tag("compat")
  @ValueSource(strings = {"8646", "7423", "5649"})
  void anOlderReleaseServesAsTheReference(String release) {
    Gate.Result result = gate().set("release", release).run("olderRelease").passed();

    assertThat(result.printed()).contains("faster than release " + release).doesNotContain("anew");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aBudgetThatRunsOutIsVoid() {
    assertThat(gate().set("slow", SlowToStart.wrapperIn(output)).run("undecidable").error())
        .startsWith("VOID decode at 128: undecided after ")
        .contains("budgetSeconds");
  }

  @Test
  void aReferenceThatDoesNotStartIsAnErrorThatNamesIt() {
    assertThat(gate().run("brokenReference").error())
        .startsWith("The reference, flags --lora /no/such/adapter.gguf, did not start.");
  }

  @Test
  void aComparisonThatNamesNoReferenceIsRefused() {
    assertThat(gate().run("nothingNamed").error()).startsWith("The comparison names no reference");
  }

  @Test
  void theDefaultReleaseNeverStandsInForTheUsersBuild() {
    Tokenband test =
        Tokenband.test("unnamed")
            .set("tokenband.output", output.toString())
            .llamaServer(server -> server.model(FAST))
            .expectNoSlowerThan(base -> base.binary(RealServer.binary().executable().toString()));

    assertThatThrownBy(test::run).hasMessageContaining("Name the build under test");
  }
}
