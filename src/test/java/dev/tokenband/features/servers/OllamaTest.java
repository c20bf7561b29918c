package dev.tokenband.features.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Checkup;
import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.ExpectSetup;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Placement;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.Ports;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.CompatServers;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real Ollama on a loopback port, with an embedded model. */
@Tag("compat")
@NeedsServer
class OllamaTest {
  private static ServerProcess ollama;
  private static String url;
  private static Path ollamaHome;

  @TempDir Path output;

  @OpenAiServer(url = "${url}", model = "${model:dense}")
  @Context(200)
  @Workload(tokens = 128, repeats = 2)
  static class OnOllama {
    @Test
    @ExpectBand(range = "${band}")
    void completes() {}

    @Test
    @Workload(tokens = 700, repeats = 1, warmups = 0, chat = true)
    @Concurrency(value = 2, windowSeconds = 1)
    @ExpectBand(range = "${band}")
    void chatsInParallel() {}

    @Test
    @Context(1024)
    void outgrowsItsContext() {}

    @Test
    @Checkup(only = "options adapter image embedding")
    @Context(256)
    void hasAProfile() {}

    @Test
    @OpenAiServer(
        command =
            "env HOME=${home} OLLAMA_MODELS=${home}/models OLLAMA_NO_CLOUD=1 OLLAMA_FLASH_ATTENTION=1 OLLAMA_KV_CACHE_TYPE=${cache.type} OLLAMA_HOST=127.0.0.1:{port} ${ollama} serve")
    @Workload(tokens = 16, repeats = 1, warmups = 0)
    @ExpectPlacement(Placement.CPU)
    @ExpectSetup({"engine.name=ollama", "key_cache_type=q8_0"})
    void provesItsSetUp() {}
  }

  @OpenAiServer(
      command = "${ollama} serve",
      model = "dense",
      env = {
        "HOME=${home}",
        "OLLAMA_MODELS=${home}/models",
        "OLLAMA_NO_CLOUD=1",
        "OLLAMA_HOST=127.0.0.1:{port}"
      })
  @Context(200)
  @Workload(tokens = 32, repeats = 1)
  static class TwoOllamas {
    @Test
    @ExpectNoSlowerThan(command = "env OLLAMA_KEEP_ALIVE=1h ${ollama} serve", detect = 0.9)
    void compared() {}
  }

  @Test
  void twoCommandsAreCompared() {
    TestReceipt receipt =
        new Gate(TwoOllamas.class, output)
            .set("home", ollamaHome)
            .set("ollama", CompatServers.ollama())
            .run("compared")
            .passed()
            .receipt();

    Comparison comparison = receipt.comparison();
    assertThat(comparison.reference().facts().engine().name()).isEqualTo("ollama");
    assertThat(comparison.reference().command()).contains("OLLAMA_KEEP_ALIVE=1h");
    assertThat(comparison.reference().env()).containsEntry("OLLAMA_HOST", "127.0.0.1:{port}");
    assertThat(comparison.changes())
        .map(Comparison.Change::subject)
        .containsExactly("decode at 200", "TTFT at 200");
    assertThat(receipt.answers().basis()).isEqualTo(AnswerRecord.Basis.BOTH_SIDES);
  }

  @BeforeAll
  static void serve(@TempDir Path home) throws Exception {
    String host = "127.0.0.1:" + Ports.free(Ports.LOOPBACK, 0);
    url = "http://" + host;
    ollamaHome = home;
    Map<String, String> env =
        Map.of(
            "HOME",
            home.toString(),
            "OLLAMA_MODELS",
            home.resolve("models").toString(),
            "OLLAMA_HOST",
            host,
            "OLLAMA_NO_CLOUD",
            "1",
            "OLLAMA_NUM_PARALLEL",
            "2",
            "OLLAMA_CONTEXT_LENGTH",
            "1024");
    String program = CompatServers.ollama().toString();
    Path log = home.resolve("ollama.log");
    ollama =
        FencedLaunch.prepare(FencePlan.NONE, false, home)
            .start(List.of(program, "serve"), env, log, Secrets.NONE, List.of());
    Http http = new Http(new Endpoint(URI.create(url), null, ""));
    Duration limit = Duration.ofMinutes(2);
    Readiness.await(
        ollama, log, limit, () -> http.get("/", limit).status() == 200, Progress.SILENT);

    Files.copy(RealServer.model("synthetic:dense"), home.resolve("dense.gguf"));
    Path recipe =
        Files.writeString(home.resolve("Modelfile"), "FROM ./dense.gguf\nPARAMETER num_thread 1\n");
    Programs.Result created =
        Programs.run(List.of(program, "create", "dense", "-f", recipe.toString()), env, limit);
    assertThat(created.succeeded()).as(created.output()).isTrue();
  }

  @AfterAll
  static void stop() {
    if (ollama != null) {
      ollama.close();
    }
  }

  private Gate gate() {
    return new Gate(OnOllama.class, output).set("url", url);
  }

  @ParameterizedTest
  @ValueSource(strings = {"completes", "chatsInParallel"})
  void passesAndRegresses(String method) {
    TestReceipt receipt = gate().set("band", "0.1..1000000").run(method).passed().receipt();

    assertThat(receipt.setup().checks()).containsExactly("final usage", "model list");
    assertThat(receipt.setup().model().name()).isEqualTo("dense:latest");
    assertThat(gate().set("band", "1000000..2000000").run(method).failure())
        .startsWith("REGRESSION decode at 200");
  }

  @Test
  void aCheckupTellsWhatItsModelCannotDo() {
    assertThat(gate().set("tokenband.verbose", true).run("hasAProfile").passed().printed())
        .contains(
            "Check-up: 2 parts",
            "Not covered: an adapter",
            "Not covered: an image, since the image does not reach the model");
  }

  @Test
  void anUnknownModelAndSilentTruncationAreNamed() {
    assertThat(gate().set("model", "llama9").run("outgrowsItsContext").error())
        .contains("no model \"llama9\"", "dense:latest");
    assertThat(gate().run("outgrowsItsContext").error()).contains("OLLAMA_CONTEXT_LENGTH");
  }

  @Test
  void aLaunchedOllamaIsJudgedByItsLog() {
    Gate gate = gate().set("home", ollamaHome).set("ollama", CompatServers.ollama());

    gate.set("cache.type", "q8_0").run("provesItsSetUp").passed();
    assertThat(gate.set("cache.type", "f16").run("provesItsSetUp").failure())
        .startsWith("REGRESSION setup key_cache_type: f16, expected q8_0");
  }
}
