package dev.tokenband.features.bands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBuildArch;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.Fence;
import dev.tokenband.Fenced;
import dev.tokenband.LlamaServer;
import dev.tokenband.Placement;
import dev.tokenband.Server;
import dev.tokenband.Workload;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Build arch, draft head, placement and fences, on the real CPU build. */
@NeedsServer
class SetupExpectationsTest {
  private static final String MTP_MODEL = "synthetic:mtp,width=64";
  private static final String MTP = "-t 1 --spec-type draft-mtp --spec-draft-p-min 0";
  private static final String SELF_DRAFT =
      "-t 1 -md ${draft} --spec-type draft-simple --spec-draft-p-min 0";

  @TempDir Path output;

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  @Context(80)
  @Workload(tokens = 256, repeats = 1)
  static class Suite {
    @Test
    @ExpectBuildArch(value = "${archs:}", includes = "${includes:}", cpu = "${cpu:}")
    void build() {}

    @Test
    @LlamaServer(model = MTP_MODEL, args = "-t 1")
    @ExpectDraftHead(DraftHead.REFUSED)
    void headUnused() {}

    @Test
    @LlamaServer(model = MTP_MODEL, args = MTP)
    @ExpectDraftHead(DraftHead.REFUSED)
    void headSwitchedOn() {}

    @Test
    @ExpectDraftHead(DraftHead.LOADED)
    void headMissing() {}

    @Test
    @LlamaServer(model = MTP_MODEL, args = MTP)
    @ExpectDraftHead(value = DraftHead.LOADED, type = "${type}")
    void headOfType() {}

    @Test
    @LlamaServer(model = MTP_MODEL, args = MTP)
    @ExpectDraftHead(value = DraftHead.LOADED, minAcceptance = 0.99)
    void randomHead() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = SELF_DRAFT)
    @ExpectDraftHead(value = DraftHead.LOADED, minAcceptance = 0.5)
    void perfectDraft() {}

    @Test
    @LlamaServer(model = MTP_MODEL, args = MTP)
    @Concurrency(value = 1, windowSeconds = 1)
    @ExpectDraftHead(value = DraftHead.LOADED, minAcceptance = 0.99)
    void randomHeadInAWindow() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-lv 1")
    @ExpectDraftHead(DraftHead.LOADED)
    @ExpectBuildArch(cpu = "SSE3")
    void hiddenProof() {}

    @Test
    @ExpectPlacement(Placement.CPU)
    void onCpu() {}

    @Test
    @ExpectPlacement(value = Placement.GPU, minGpuMiB = 1)
    void onGpu() {}

    @Test
    @Fenced(Fence.NETNS)
    void fenced(Server server) throws IOException {
      Path namespace = Path.of("/proc", String.valueOf(server.pid().orElseThrow()), "ns/net");
      assertThat(Files.readSymbolicLink(namespace))
          .isNotEqualTo(Files.readSymbolicLink(Path.of("/proc/self/ns/net")));
      assertThat(server.socket()).isPresent();
    }

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "--host 127.0.0.1")
    @Fenced(Fence.NETNS)
    void fenceRuledOut() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "--host 127.0.0.1")
    void onAPort(Server server) {
      Http stranger = new Http(new Endpoint(server.uri(), null, ""));
      assertThat(stranger.get("/props", Duration.ofSeconds(30)).status()).isEqualTo(401);
      assertThat(server.get("/props")).contains("total_slots");
      keyInUse = server.apiKey().orElseThrow();
    }
  }

  private static String keyInUse;

  private Gate gate() {
    return new Gate(Suite.class, output);
  }

  @ParameterizedTest
  @CsvSource({"archs, 860", "includes, 860", "cpu, AMX_INT8"})
  void aWrongBuildFailsBeforeAnyRequest(String attribute, String value) {
    Gate.Result result = gate().set(attribute, value).run("build");

    assertThat(result.failure()).startsWith("REGRESSION build arch").contains(value, "system_info");
    assertThat(result.receipt().buildArch().ok()).isFalse();
    assertThat(result.file("inner-rows.jsonl")).isEmpty();
  }

  @Test
  void aCpuFeatureOfTheBuildPasses() {
    assertThat(gate().set("cpu", "sse3").run("build").passed().receipt().buildArch().ok()).isTrue();
  }

  @Test
  void anUnusedHeadIsRefused() {
    assertThat(gate().run("headUnused").passed().receipt().draftHead().proofLines())
        .anyMatch(line -> line.contains("no implementations specified"));
  }

  @Test
  void aHeadThatWasSwitchedOnFailsWithItsLogLine() {
    assertThat(gate().run("headSwitchedOn").failure())
        .startsWith("REGRESSION draft head")
        .contains("adding speculative implementation 'draft-mtp'");
  }

  @Test
  void aMissingHeadFails() {
    assertThat(gate().run("headMissing").failure()).startsWith("REGRESSION draft head");
  }

  @Test
  void theTypeOfSpeculationIsJudged() {
    assertThat(gate().set("type", "draft-mtp").run("headOfType").passed().receipt().runs())
        .allMatch(run -> run.draftTokens() > 0);
    assertThat(gate().set("type", "ngram-mod").run("headOfType").failure())
        .contains("ngram-mod", "draft-mtp");
  }

  @Test
  void acceptanceIsJudged() {
    gate().set("draft", RealServer.model("synthetic:tiny")).run("perfectDraft").passed();
    assertThat(gate().run("randomHead").failure()).startsWith("REGRESSION").contains("accept");
  }

  @Test
  void acceptanceIsJudgedInWindowsToo() {
    assertThat(gate().run("randomHeadInAWindow").failure()).startsWith("REGRESSION drafting");
  }

  @Test
  void aLogWithoutProofIsNeverAPass() {
    Gate.Result result = gate().run("hiddenProof");

    assertThat(result.kind()).isNotEqualTo("pass");
    assertThat(result.message()).contains("VOID build arch");
    assertThat(result.printed()).contains("may hide the lines");
  }

  @Test
  void placementIsJudged() {
    gate().run("onCpu").passed();
    assertThat(gate().run("onGpu").failure()).startsWith("REGRESSION placement");
  }

  @Test
  void theServerRunsInANamespaceOfItsOwn() {
    assertThat(gate().run("fenced").passed().receipt().fencesHeld()).contains("netns");
  }

  @Test
  void aFenceThatDidNotHoldIsVoid() {
    assertThat(gate().run("fenceRuledOut").error())
        .startsWith("VOID fence NETNS: not held: --host 127.0.0.1");
  }

  @Test
  void withoutANamespaceARandomKeyGuardsThePort() {
    Gate.Result result = gate().run("onAPort").passed();

    assertThat(result.receipt().fencesMissed()).containsKey("netns");
    assertThat(result.file("receipt.json") + result.file("server.log") + result.printed())
        .doesNotContain(keyInUse);
  }
}
