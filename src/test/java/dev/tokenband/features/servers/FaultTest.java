package dev.tokenband.features.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.Fenced;
import dev.tokenband.LlamaServer;
import dev.tokenband.Server;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.host.fence.HostFences;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Scripts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Faults around the real server: each ends in bounded time, with its cause and a valid receipt. */
@NeedsServer
class FaultTest {
  private static final String KEY = "sk-test-4f9a1c77d2";

  @TempDir Path folder;

  @LlamaServer(model = "${model:synthetic:tiny}", args = "-t 1")
  @Context(64)
  @Workload(tokens = 256, repeats = 1)
  @ExpectBand(min = 0.01)
  static class Suite {
    @Test
    void plain() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", startupSeconds = 3)
    void impatient() {}

    @Test
    @Timeout(3)
    void timed() {}

    @Test
    void killedByTheTestMethod(Server server) {
      ProcessHandle process = ProcessHandle.of(server.pid().orElseThrow()).orElseThrow();
      process.destroyForcibly();
      process.onExit().join();
    }

    @Test
    @ExpectBand(min = 1e9)
    void slowAndKilled(Server server) {
      killedByTheTestMethod(server);
    }

    @Test
    @LlamaServer(model = "synthetic:tiny", env = "LLAMA_ARG_MODEL=${file}")
    void modelFromEnv() {}

    @Test
    @LlamaServer(model = "synthetic:dense,width=512", args = "--no-mmap")
    @Fenced(memory = "4M")
    void starved() {}

    @Test
    @LlamaServer(
        model = "synthetic:tiny",
        args = "--api-key ${k} --hf-token ${k}",
        env = {"MY_TOKEN=${k}", "GITHUB_PAT=${k}-pat", "HTTPS_PROXY=http://bob:${p}@proxy.invalid"})
    @Workload(tokens = 256, repeats = 1, request = "{\"user\": \"${proxy.token}\"}")
    @ExpectBand(min = 1e9)
    void secret() {}

    @Test
    @LlamaServer(
        model = "synthetic:tiny",
        args = "-t 1 --temp 0.7 --top-k 0 --port 8080 --fit on",
        env = "LLAMA_ARG_UBATCH=64")
    void pasted() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-t 1 -np 2 --kv-unified --api-key-file ${file}")
    @Workload(tokens = 256, repeats = 3)
    void twoSlots() {}
  }

  /** Runs one of the suite's methods in a JVM with another environment. */
  static final class Elsewhere {
    public static void main(String[] args) {
      Gate.Result result = new Gate(Suite.class, Path.of(args[0])).run(args[1]);
      System.out.println(result.kind() + "\n" + result.message() + "\n" + result.printed());
    }
  }

  private Gate gate() {
    return new Gate(Suite.class, folder.resolve("out"));
  }

  private Gate wrapped(String script) {
    return gate().set("tokenband.binary", Scripts.wrapper(folder, script));
  }

  private String elsewhere(
      List<String> launcher, Map<String, String> variables, Path output, String... options) {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(OtherJvm.command(Elsewhere.class, options));
    command.addAll(List.of(output.toString(), "plain"));
    Map<String, String> env = new HashMap<>(System.getenv());
    env.putAll(variables);
    return Programs.run(command, env, Duration.ofMinutes(5)).output();
  }

  private static void assertStopped(Gate.Result result) {
    assertThat(result.receipt().state()).isEqualTo("ended");
    assertThat(ProcessHandle.of(result.receipt().innerPid())).isEmpty();
  }

  @Test
  void deathAtLoadQuotesTheLog() {
    Gate.Result result =
        wrapped("echo 'cudaMalloc failed: out of memory' >&2; kill -SEGV $$").run("plain");

    assertThat(result.error())
        .startsWith("The server was ended by SIGSEGV before it was ready")
        .contains("cudaMalloc failed");
    assertThat(result.receipt().lastPhase()).isEqualTo("starting");
  }

  @Test
  void aHangAtLoadEndsAtTheLimit() {
    Gate.Result result = wrapped("echo loading model; sleep 600").run("impatient");

    assertThat(result.error()).contains("not ready after 3 s", "startupSeconds", "loading model");
    assertStopped(result);
  }

  @Test
  void aJUnitTimeoutStopsTheServerAndKeepsTheReceipt() {
    // The first run pays for the help and the lock, which the timeout would otherwise cut short.
    Gate gate =
        wrapped("[ -e \"$0.hang\" ] && sleep 600; touch \"$0.hang\"; exec \"$real\" \"$@\"");
    gate.run("plain").passed();

    Gate.Result result = gate.run("timed");

    assertThat(result.error()).contains("timed out after 3 seconds");
    assertThat(result.receipt().outcome()).isEqualTo(Outcome.ERROR);
    assertThat(Optional.ofNullable(result.receipt().innerPid()).flatMap(ProcessHandle::of))
        .isEmpty();
  }

  @Test
  void aCrashAfterTheLastRunIsNoPass() {
    assertThat(gate().run("killedByTheTestMethod").error()).contains("SIGKILL during the test");
  }

  @Test
  void aCrashHidesNoRegressionFromTheMessageOrARerun() {
    assertThat(gate().run("slowAndKilled").error()).contains("SIGKILL", "\nREGRESSION decode");
    assertThat(gate().run("slowAndKilled").failure()).contains("Not measured again");
  }

  @Test
  void theReceiptNamesTheModelThatAVariablePutInPlace() {
    Path file = RealServer.model("synthetic:tiny,seed=2");

    Gate.Result result = gate().set("file", file).run("modelFromEnv").passed();

    assertThat(result.receipt().setup().model().name()).isEqualTo(file.getFileName().toString());
    assertThat(result.printed()).contains("model = synthetic:tiny has no effect");
  }

  @Test
  void anOutOfMemoryKillIsNamed() {
    assumeTrue(
        HostFences.describe(RealServer.cache()).stream()
            .anyMatch(offer -> offer.name().equals("CGROUP memory") && offer.available()),
        "this host cannot limit a server's memory");

    assertThat(gate().run("starved").error()).startsWith("The server ran out of memory");
  }

  @Test
  void aWrapperThatSwapsTheModelIsVoid() {
    String other = Words.join(List.of(RealServer.model("synthetic:tiny,seed=2").toString()));

    assertThat(wrapped("exec \"$real\" \"$@\" -m " + other).run("plain").error())
        .contains("IDENTITY-UNVERIFIED", "the server loaded");
  }

  @Test
  void aLogThatIsNotUtf8IsKeptAndRead() {
    Gate.Result result =
        wrapped("printf 'caf\\351 \\377\\376\\n'; \"$real\" \"$@\"").run("plain").passed();

    assertThat(result.file("server.log")).startsWith("caf");
    assertStopped(result);
  }

  @Test
  void aFloodedLogIsNamed() {
    Gate.Result result = wrapped("yes 'the same line again and again and again'").run("plain");

    assertThat(result.error()).containsIgnoringCase("flood");
    assertStopped(result);
  }

  @Test
  void aFullDiskIsNamed() {
    List<String> unshare = List.of("unshare", "-Urm");
    assumeTrue(
        Programs.find("unshare").isPresent()
            && Programs.run(List.of("unshare", "-Urm", "true"), Duration.ofSeconds(30)).succeeded(),
        "needs a mount namespace");
    Path small = Disk.createFolder(folder.resolve("small"));
    List<String> launcher = new ArrayList<>(unshare);
    launcher.addAll(
        List.of(
            "sh", "-c", "mount -t tmpfs -o size=40k none \"$0\" && exec \"$@\"", small.toString()));

    assertThat(elsewhere(launcher, Map.of(), small)).contains("error\n", "the disk is full");
  }

  @Test
  void oddPathsWork() throws IOException {
    assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")), "needs a UTF-8 locale");
    Path odd = Disk.createFolder(folder.resolve("café d'été $HOME").resolve("x".repeat(200)));
    Path model = Files.copy(RealServer.model("synthetic:tiny"), odd.resolve("my \"modèle\".gguf"));

    Gate.Result result =
        new Gate(Suite.class, odd.resolve("out"))
            .set("model", model)
            .set("tokenband.cache", odd.resolve("cache"))
            .set("tokenband.binary", Scripts.wrapper(odd, "exec \"$real\" \"$@\""))
            .run("plain");

    assertThat(result.passed().receipt().setup().model().name()).isEqualTo("my \"modèle\".gguf");
  }

  @Test
  void theLocaleAndLlamaVariablesChangeNothingUnseen() throws IOException {
    Path config = Disk.createFolder(folder.resolve("config/llama.cpp")).resolve("config.ini");
    Files.writeString(config, "[*]\nthreads = 7\n");
    Map<String, String> variables =
        Map.of("LLAMA_ARG_N_PREDICT", "1", "XDG_CONFIG_HOME", folder.resolve("config").toString());
    Path output = folder.resolve("out");

    String printed =
        elsewhere(List.of(), variables, output, "-Duser.language=de", "-Duser.country=DE");

    assertThat(printed)
        .contains("pass\n", "Kept from the server: LLAMA_ARG_N_PREDICT", config.toString())
        .containsPattern("\\d\\.\\d\\d tok/s");
    assertThat(output.resolve(Suite.class.getName()).resolve("plain/telemetry-1hz.csv"))
        .content()
        .containsPattern("\\d\\.\\d");
  }

  @Test
  void keysReachNoFileAndNoMessage() throws IOException {
    Gate.Result result =
        wrapped("echo \"$@ $MY_TOKEN\"; exec \"$real\" \"$@\"")
            .set("k", KEY)
            .set("p", "pa55word")
            .set("proxy.token", "only-in-the-request")
            .run("secret");

    assertThat(result.failure() + result.printed()).startsWith("REGRESSION").doesNotContain(KEY);
    assertThat(result.file("server.log")).contains("--api-key ***");
    assertThat(result.file("receipt.json")).contains("-Dproxy.token=***");
    try (Stream<Path> files = Files.walk(result.output())) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(
              file ->
                  assertThat(file)
                      .content(StandardCharsets.ISO_8859_1)
                      .doesNotContain(KEY, "pa55word", "***-pat"));
    }
  }

  @Test
  void aUsersFlagWinsAndOneWithoutEffectIsNamed() {
    Gate.Result result = gate().set("tokenband.verbose", true).run("pasted").passed();

    assertThat(result.printed())
        .contains("in place of --temp.", "--port has no effect")
        .containsPattern("added flags +--ctx-size 512 --parallel 1 --cache-ram 0\n")
        .doesNotContain("--top-k", "--fit places");
    assertThat(result.receipt().setup().command())
        .containsOnlyOnce("--fit")
        .containsSequence("--fit", "on");
    assertThat(result.file("server.log")).containsPattern("n_ubatch += 64");
  }

  @Test
  void theServerPicksTheSlotAsItDoesForClients() throws IOException {
    Path keys = Files.writeString(folder.resolve("keys"), "\n" + KEY + "\n");

    Gate.Result result =
        gate().set("file", keys).set("tokenband.verbose", true).run("twoSlots").passed();

    assertThat(result.file("server.log"))
        .containsPattern("id +0 .*processing task")
        .containsPattern("id +1 .*processing task");
    assertThat(result.printed()).containsPattern("server +.*llama-server.* \\(given path\\)");
  }
}
