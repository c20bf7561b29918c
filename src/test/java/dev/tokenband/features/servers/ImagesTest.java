package dev.tokenband.features.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.frontend.cli.Main;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.Await;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.Podman;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real containers, through the command line and JUnit. Scripts around Podman stand in for its
 * faults.
 */
@Tag("compat")
@NeedsServer
class ImagesTest {
  private static final String SECRET = "hf_kept-off-the-command-line";
  private static Podman podman;

  @TempDir Path folder;
  private Path engine;

  @BeforeAll
  static void importImages(@TempDir Path home) throws IOException {
    podman = new Podman(home);
  }

  @AfterAll
  static void removeThem() throws IOException {
    podman.close();
  }

  @BeforeEach
  void usePodman() {
    engine = podman.program();
  }

  @AfterEach
  void noContainerOutlivesItsTest() {
    assertThat(podman.containers()).isEmpty();
  }

  private Process start(String... arguments) throws IOException {
    // A build's shell may ignore Ctrl-C, and its children would inherit that.
    return new ChildJvm(folder)
        .through(podman.inNetwork().toArray(String[]::new))
        .through("setsid", "env", "--default-signal=INT", "-C", folder.toString())
        .start(Main.class, arguments);
  }

  private Programs.Result tokenband(String... arguments) throws Exception {
    Process process = start(arguments);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Programs.Result(process.waitFor(), output, false);
  }

  private String[] running(String yaml) throws IOException {
    Path model = RealServer.model("synthetic:tiny");
    Path file =
        Files.writeString(
            folder.resolve("gate.yaml"),
            yaml.replace("${gguf}", model.toString())
                .replace("${models}", Disk.folderOf(model).toString()));
    return new String[] {
      "run",
      file.toString(),
      "-Dtokenband.containerEngine=" + engine,
      "-Dmounts=" + Podman.containerArgs()
    };
  }

  private static String llama(String tests) {
    return """
        llamaServer:
          image: localhost/llama:new
          containerArgs: ${mounts...} -e HF_TOKEN=%s
          model: synthetic:tiny
          args: -t 1
        context: 32
        workload: {tokens: 256, repeats: 1}
        tests:
        """
            .formatted(SECRET)
        + tests.indent(2);
  }

  private TestReceipt receipt(String test) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return ResultFiles.read(
              files.filter(file -> file.endsWith(test + "/receipt.json")).findFirst().orElseThrow())
          .receipt();
    }
  }

  private Programs.Result check(String image, String detect) throws Exception {
    return tokenband(
        "check",
        "--image",
        image,
        "--against-image",
        Podman.OLD,
        "--container-engine",
        engine.toString(),
        "--container-args",
        Podman.containerArgs(),
        "--model",
        "synthetic:dense,width=64,layers=8",
        "--args",
        "-t 1",
        "--context",
        "128",
        "--tokens",
        "64",
        "--detect",
        detect);
  }

  @Test
  void anImageThatIsAsFastPassesInTimeSlices() throws Exception {
    Programs.Result result = check(Podman.NEW, "0.5");

    assertThat(result.exitCode()).as(result.output()).isZero();
    TestReceipt receipt = receipt("check");
    assertThat(receipt.comparison().mode()).isEqualTo(Comparison.SLICED);
    assertThat(receipt.setup().image().digest())
        .isEqualTo(podman.ask("image", "inspect", "--format", "{{.Digest}}", Podman.NEW).strip());
    assertThat(receipt.comparison().reference().image().name()).isEqualTo(Podman.OLD);
  }

  @Test
  void aSlowerImageIsARegressionThatNamesBothImages() throws Exception {
    Programs.Result result = check(Podman.SLOW, "0.2");

    assertThat(result.exitCode()).as(result.output()).isEqualTo(1);
    assertThat(result.output())
        .contains("REGRESSION decode at 128", "slower than image " + Podman.OLD)
        .containsPattern(
            "image: localhost/llama:old, digest \\w{12} -> localhost/llama:slow, digest");
  }

  @Test
  void bisectFindsAnImageAmongImages() throws Exception {
    podman.ask("tag", Podman.SLOW, "localhost/llama:later");
    Programs.Result result =
        tokenband(
            "bisect",
            "--builds",
            String.join(",", Podman.OLD, Podman.NEW, Podman.SLOW, "localhost/llama:later"),
            "--container-engine",
            engine.toString(),
            "--container-args",
            Podman.containerArgs(),
            "--model",
            "synthetic:dense,width=64,layers=8",
            "--args",
            "-t 1",
            "--context",
            "16",
            "--tokens",
            "64",
            "--metrics",
            "decode",
            "--detect",
            "0.4");

    assertThat(result.exitCode()).as(result.output()).isZero();
    assertThat(result.output())
        .contains("First bad build: " + Podman.SLOW + ". The last good one is " + Podman.NEW + ".");
  }

  /** With 200 MiB of KV cache, the server is far larger than Podman's client. */
  @Test
  void theServersOwnMemoryLimitsAndLogAreJudged() throws Exception {
    String large =
        "llamaServer: {image: localhost/llama:new, containerArgs: '${mounts...}', model: 'synthetic:dense,layers=16', args: -t 1 -c 32768}";
    Programs.Result result =
        tokenband(
            running(
                llama(
                    """
        fits:
          %1$s
          fenced: {cpus: "0", memory: 900M}
          expectPlacement: CPU
          expectBand: {metric: PEAK_RSS_MIB, min: 120, max: 900}
        tooLarge:
          %1$s
          expectBand: {metric: PEAK_RSS_MIB, max: 120}
        killed:
          %1$s
          fenced: {memory: 64M}
        secret:
          expectBand: {min: 0.1}
        """
                        .formatted(large))));

    TestReceipt fits = receipt("fits");
    assertThat(fits.outcome()).as(result.output()).isEqualTo(Outcome.PASS);
    assertThat(fits.fencesHeld()).contains("cgroup");
    assertThat(fits.runs().get(0).usage().decodeCpuS()).isPositive();
    assertThat(receipt("tooLarge").outcome()).isEqualTo(Outcome.REGRESSION);
    assertThat(receipt("killed").error()).contains("ran out of memory");
    assertThat(receipt("secret").outcome()).isEqualTo(Outcome.PASS);
    assertThat(podman.calls())
        .contains("--env HF_TOKEN ", "--env LLAMA_API_KEY ")
        .doesNotContain(SECRET)
        .containsPattern(
            "--publish 127.0.0.1:(\\d+):\\1 --mount type=bind,source=\\S+.gguf,target=\\S+,readonly ");
    assertThat(
            Programs.run(
                    List.of("grep", "-rl", SECRET, folder.resolve("target").toString()),
                    Duration.ofMinutes(1))
                .output())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "KILL"})
  void nothingIsLeftAfterASignalWhileAContainerIsFrozen(String signal) throws Exception {
    Process jvm =
        start(
            running(
                llama(
                    "endless: {expectNoSlowerThan: {image: 'localhost/llama:old', detect: 0.001}}")));
    Await.until(() -> !jvm.isAlive() || podman.hasFrozenContainer());

    signalGroup(signal, jvm);

    Await.until(() -> podman.containers().isEmpty());
  }

  @Test
  void nothingIsLeftAfterAKillBeforeTheContainerExists() throws Exception {
    Path asked = folder.resolve("asked");
    engine =
        podman.script(
            "podman",
            "case $* in run*--port*) touch '%s'; sleep 2;; esac\nexec '%s' \"$@\"\n"
                .formatted(asked, podman.program()));
    Process jvm = start(running(llama("early: {expectBand: {min: 0.1}}")));
    Await.until(() -> !jvm.isAlive() || Files.exists(asked));
    int callsBefore = podman.calls().length();

    signalGroup("KILL", jvm);

    Await.until(() -> podman.calls().substring(callsBefore).matches("(?s).*\nrun .*\nrm .*"));
    Await.until(() -> podman.containers().isEmpty());
  }

  private static void signalGroup(String signal, Process leader) throws InterruptedException {
    assertThat(
            Programs.run(
                    List.of("sh", "-c", "kill -s " + signal + " -- -" + leader.pid()),
                    Duration.ofMinutes(1))
                .succeeded())
        .isTrue();
    leader.waitFor();
  }

  /** Such an engine reports a pid that means nothing here. */
  @Test
  void withAnEngineInAVirtualMachineOnlyRequestsAreJudged() throws Exception {
    engine =
        podman.script(
            "podman",
            "[ \"$1\" = inspect ] || exec '%1$s' \"$@\"\n'%1$s' \"$@\" | sed 's/^[0-9]* /1 /'\n"
                .formatted(podman.program()));

    Programs.Result result =
        tokenband(
            running(
                llama(
                    """
        speed: {expectBand: {min: 0.1}}
        memory: {expectBand: {metric: PEAK_RSS_MIB, max: 100000}}
        pinned: {fenced: {cpus: "0"}}
        """)));

    assertThat(receipt("speed").outcome()).as(result.output()).isEqualTo(Outcome.PASS);
    assertThat(receipt("memory").outcome()).isEqualTo(Outcome.VOID);
    assertThat(receipt("pinned").outcome()).isEqualTo(Outcome.VOID);
  }

  @Test
  void aLimitThatTheEngineDropsDoesNotHold() throws Exception {
    engine =
        podman.script(
            "podman",
            "for word; do shift; case $word in --memory=*|--memory-swap=*) ;; *) set -- \"$@\" \"$word\";; esac; done\nexec '%s' \"$@\"\n"
                .formatted(podman.program()));

    assertThat(tokenband(running(llama("limited: {fenced: {memory: 500M}}"))).output())
        .contains("VOID", "did not limit the container's memory");
  }

  @Test
  void aPullIsNotTimedAndAMissingImageIsNamed() throws Exception {
    engine =
        podman.script(
            "podman",
            """
        case $* in
          "pull localhost/llama:pulled") sleep 3; exec '%1$s' tag %2$s "$2";;
          pull*) echo "manifest unknown"; exit 125;;
        esac
        exec '%1$s' "$@"
        """
                .formatted(podman.program(), Podman.OLD));
    String server =
        "{llamaServer: {image: 'localhost/llama:%s', containerArgs: '${mounts...}', model: 'synthetic:tiny'}}";

    String output =
        tokenband(
                running(
                    llama(
                        "pulled: "
                            + server.formatted("pulled")
                            + "\nabsent: "
                            + server.formatted("absent"))))
            .output();

    assertThat(receipt("pulled").outcome()).as(output).isEqualTo(Outcome.PASS);
    assertThat(podman.calls())
        .as("the pull ends before the first container")
        .containsPattern("(?s)tag \\S+ localhost/llama:pulled\n.*\nrun ");
    assertThat(receipt("absent").error())
        .contains(
            "Cannot pull the image localhost/llama:absent (manifest unknown). Check its name");
  }

  private static final String API_ARGS = "-m ${gguf} -t 1 -c 512 -lv 4 --port {port}";

  @Test
  void anyServersImageIsMeteredAndOneOnItsOwnLoopbackIsNamed() throws Exception {
    String server =
        "openAiServer: {image: 'localhost/llama:new', containerArgs: '${mounts...} -v ${models}:${models}:ro', args: '"
            + API_ARGS
            + " --host %s'}";

    String output =
        tokenband(
                running(
                    llama(
                        """
        reached: {%s, expectPlacement: CPU, expectBand: {metric: PEAK_RSS_MIB, max: 1000}}
        unreached: {%s}
        """
                            .formatted(
                                server.formatted("0.0.0.0"), server.formatted("127.0.0.1")))))
            .output();

    assertThat(receipt("reached").outcome()).as(output).isEqualTo(Outcome.PASS);
    assertThat(receipt("unreached").error()).contains("Have it listen on 0.0.0.0");
  }

  @Test
  void aCommandThatOnlyTalksToTheEngineIsNeverMetered() throws Exception {
    String run =
        " run --rm --name llm-{port} -p 127.0.0.1:{port}:{port} ${mounts...} -v ${models}:${models}:ro localhost/llama:new --host 0.0.0.0 "
            + API_ARGS;
    Path script = podman.script("serve", "exec '" + engine + "' \"$@\"\n");
    // As a server does that takes its time to shut down.
    Path slowStop = podman.script("stop", "sleep 3; exec '" + engine + "' stop \"$1\"\n");
    String band = "expectBand: {metric: PEAK_RSS_MIB, max: 100000}";

    String output =
        tokenband(
                running(
                    llama(
                        """
        plain: {openAiServer: {command: '%1$s%3$s'}, %4$s}
        hidden: {openAiServer: {command: '%2$s%3$s'}, %4$s}
        stopped: {openAiServer: {command: '%1$s%3$s', stopCommand: '%5$s llm-{port}'}, %4$s}
        """
                            .formatted(engine, script, run, band, slowStop))))
            .output();

    assertThat(receipt("plain").error())
        .as(output)
        .contains("command only talks to podman", "give image");
    assertThat(receipt("hidden").error()).contains("is no process of command", "give image");
    assertThat(receipt("stopped").outcome()).isEqualTo(Outcome.VOID);
  }

  @Test
  void initMakesAWorkingGateOfAPastedRun() throws Exception {
    Path model = RealServer.model("synthetic:tiny");
    String pasted =
        "%s run --rm -it -p 8080:8080 %s -v %s:/models %s -m /models/%s --host 0.0.0.0 --port 8080 -t 1"
            .formatted(
                engine,
                Podman.containerArgs(),
                Disk.folderOf(model),
                Podman.NEW,
                model.getFileName());

    Programs.Result init = tokenband("init", "--context", "32", "--", pasted);
    Programs.Result gate =
        tokenband(
            "run",
            "tokenband.yaml",
            "-Dband=0.1..1000000",
            "-Dtokenband.containerEngine=" + engine);

    assertThat(init.output()).contains("-Dtokenband.containerEngine=" + engine);
    assertThat(gate.exitCode()).as(init.output() + gate.output()).isZero();
    assertThat(receipt("decode").setup().image().name()).isEqualTo(Podman.NEW);
  }

  /** This JVM is outside Podman's network, so it shares its own with the container. */
  @LlamaServer(
      image = Podman.NEW,
      containerArgs = "${mounts...} --network host",
      model = "${model}",
      args = "-t 1")
  @Context(128)
  @Workload(tokens = 256, repeats = 1)
  static class InJUnit {
    @Test
    @ExpectBand(min = 0.1)
    void decodes() {}
  }

  @Test
  void aLinkedModelWithAnOddPathIsMountedForJUnit() throws IOException {
    Path link =
        Files.createSymbolicLink(
            Files.createDirectory(folder.resolve("a, \"b\": c")).resolve("m,1.gguf"),
            Files.copy(RealServer.model("synthetic:tiny"), folder.resolve("blob,:1")));

    TestReceipt receipt =
        new Gate(InJUnit.class, folder.resolve("out"))
            .set("tokenband.containerEngine", engine)
            .set("mounts", Podman.containerArgs())
            .set("model", link)
            .run("decodes")
            .passed()
            .receipt();

    assertThat(receipt.setup().command()).containsSequence("--host", "127.0.0.1");
    assertThat(receipt.identity()).isEqualTo("1/1");
  }
}
