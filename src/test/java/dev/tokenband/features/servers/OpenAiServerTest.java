package dev.tokenband.features.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBuildArch;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.Fence;
import dev.tokenband.Fenced;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Placement;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.SelfSigned;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.StandIn.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code @OpenAiServer} as users write it; vLLM and SGLang are played by a stand-in. */
@NeedsServer
class OpenAiServerTest {
  // A test cannot set a variable, so one that is always there plays the key.
  private static final String KEY_VARIABLE = "PATH";

  @TempDir Path output;

  @OpenAiServer(url = "${url}", apiKeyEnv = KEY_VARIABLE)
  @Context(64)
  @Workload(tokens = 24, repeats = 1, warmups = 0, chat = true)
  static class Attached {
    @Test
    @ExpectBand(range = "${band:10..1000}")
    void decodes() {}

    @Test
    @Concurrency(value = 2, windowSeconds = 60)
    void streams() {}

    @Test
    @ExpectBuildArch("860")
    @ExpectDraftHead(DraftHead.REFUSED)
    @ExpectPlacement(Placement.GPU)
    @Fenced({Fence.NETNS, Fence.CGROUP})
    void claims() {}

    @Test
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 1e6)
    void memory() {}

    @Test
    @Workload(tokens = 12, repeats = 1, warmups = 0)
    @ExpectNoSlowerThan(url = "${stable}", detect = 0.3)
    void canary() {}

    @Test
    @OpenAiServer(
        command = "${binary} -m ${gguf} --port {port} -t 1",
        stopCommand = "touch ${stopped}")
    @Workload(tokens = 24, repeats = 1, warmups = 0)
    @ExpectBand(min = 0.1)
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 1e6)
    void contained() {}
  }

  private Gate gate(String url) {
    return new Gate(Attached.class, output).set("url", url);
  }

  private static StandIn paced(StandIn server, double tokensPerSecond) {
    server.key = System.getenv(KEY_VARIABLE).strip();
    server.tokensPerSecond = tokensPerSecond;
    return server;
  }

  @ParameterizedTest
  @EnumSource(names = {"VLLM", "SGLANG", "OLLAMA"})
  void eachDialectPassesAndRegresses(Kind kind) {
    try (StandIn server = paced(new StandIn(kind), 100)) {
      server.reasoningTokens = 9;
      server.tokensPerChunk = 3;
      TestReceipt receipt = gate(server.url()).run("decodes").passed().receipt();

      assertThat(gate(server.url()).set("band", "5000..6000").run("decodes").failure())
          .startsWith("REGRESSION decode at 64: ");

      assertThat(receipt.runs()).last().extracting(Run::promptTokens).isEqualTo(64);
      assertThat(receipt.verdicts().get(0).message().contains("usage alone"))
          .isEqualTo(kind == Kind.OLLAMA);
      assertThat(server.lastRequest.at("/messages/0/content").asText())
          .as("a second test must miss the first one's cache")
          .matches(text -> !Hashes.sha256(text).equals(receipt.runs().get(0).promptSha256()));
    }
  }

  @Test
  void overTlsTheKeyReachesTheServerAndNoFile(@TempDir Path keys) throws Exception {
    SSLContext original = SSLContext.getDefault();
    SSLContext selfSigned = SelfSigned.context(keys);
    try (StandIn server = paced(new StandIn(Kind.VLLM, selfSigned.getServerSocketFactory()), 100)) {
      Gate gate = gate(server.url().replace("http:", "https:"));
      assertThat(gate.run("decodes").error()).contains("TLS with", "trustStore");

      SSLContext.setDefault(selfSigned);
      assertNoKeyIn(gate.run("decodes").passed());
      server.key = "another";
      Gate.Result refused = gate.run("decodes");
      assertThat(refused.error()).contains("401", "refused the API key");
      assertNoKeyIn(refused);
    } finally {
      SSLContext.setDefault(original);
    }
  }

  private void assertNoKeyIn(Gate.Result result) throws IOException {
    String key = System.getenv(KEY_VARIABLE).strip();
    assertThat(result.printed() + result.message()).doesNotContain(key);
    try (Stream<Path> files = Files.walk(output)) {
      assertThat(files.filter(Files::isRegularFile))
          .anyMatch(file -> file.endsWith(RegistryRecord.FILE_NAME))
          .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain(key));
    }
  }

  @Test
  void whatAnAttachedServerCannotProveIsVoid() {
    try (StandIn server = paced(new StandIn(Kind.VLLM), 100)) {
      Gate.Result claims = gate(server.url()).run("claims");

      assertThat(claims.error()).startsWith("VOID");
      assertThat(claims.receipt().verdicts())
          .hasSize(5)
          .allMatch(verdict -> verdict.outcome() == Outcome.VOID);
      assertThat(gate(server.url()).run("memory").error()).startsWith("VOID peak RSS");
    }
  }

  @Test
  void aFailedRequestInAWindowIsAnErrorAndStaysInTheReceipt() {
    try (StandIn server = paced(new StandIn(Kind.VLLM), 100)) {
      server.failsFrom = 10;

      Gate.Result result = gate(server.url()).set("tokenband.void", "skip").run("streams");

      assertThat(result.error()).contains("answered 500 (engine dead)");
      assertThat(result.receipt().loads().get(0).errors()).isPositive();
      assertThat(result.receipt().loads().get(0).decodeTokS()).isNull();
    }
  }

  @Test
  void aCanaryIsComparedWithAStableDeployment() {
    try (StandIn fast = paced(new StandIn(Kind.VLLM), 400);
        StandIn slow = paced(new StandIn(Kind.VLLM), 130)) {
      assertThat(gate(slow.url()).set("stable", fast.url()).run("canary").failure())
          .startsWith("REGRESSION");
      gate(fast.url()).set("stable", slow.url()).run("canary").passed();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aStopCommandRunsAndTheClientsMemoryIsNotTheServers() {
    Gate.Result result =
        gate("")
            .set("binary", RealServer.binary().executable())
            .set("gguf", RealServer.model("synthetic:dense"))
            .set("stopped", output.resolve("stopped"))
            .run("contained");

    assertThat(result.error()).startsWith("VOID peak RSS");
    assertThat(result.receipt().verdicts().get(0).passed()).isTrue();
    assertThat(result.receipt().fencesMissed().values())
        .anyMatch(why -> why.contains("outside our cgroup"));
    assertThat(output.resolve("stopped")).exists();
  }
}
