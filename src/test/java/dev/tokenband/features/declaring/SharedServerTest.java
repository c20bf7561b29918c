package dev.tokenband.features.declaring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.Embeddings;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Server;
import dev.tokenband.SharedServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.measure.RawRow;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsServer
class SharedServerTest {
  private static final String MODEL = "synthetic:dense,width=64,layers=4";
  private static final List<Long> PIDS = new CopyOnWriteArrayList<>();

  @TempDir Path output;

  @BeforeEach
  void forgetServers() {
    PIDS.clear();
  }

  @SharedServer
  @LlamaServer(model = MODEL, args = "-t 1")
  @Workload(tokens = 32, repeats = 1, warmups = 0)
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class TenTests {
    @RepeatedTest(8)
    @Context(16)
    void aSmall(Server server) {
      PIDS.add(server.pid().orElseThrow());
    }

    @Test
    @Context(16)
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 0.001)
    void bMisses(Server server) {
      PIDS.add(server.pid().orElseThrow());
    }

    @Nested
    class Inner {
      @Test
      @Context(700)
      void large(Server server) {
        PIDS.add(server.pid().orElseThrow());
      }
    }
  }

  @SharedServer
  @LlamaServer(model = MODEL, args = "-t 1 --pooling mean")
  @Context(16)
  @Workload(tokens = 32, repeats = 1, warmups = 0)
  static class Unlike {
    @Test
    @Context(128)
    @Conversation(turns = 2, messageTokens = 4, users = 3)
    void chats(Server server) throws IOException {
      assertThat(Json.parse(server.get("/props")).path("total_slots").asInt()).isEqualTo(4);
    }

    @Test
    @Conversation(turns = 2)
    @Concurrency(2)
    void twoChats() {}

    @Test
    @Context(600)
    @Embeddings
    void embeds() {}
  }

  @SharedServer
  @LlamaServer(model = MODEL, args = "-t 1")
  @Context(16)
  @Workload(tokens = 32, repeats = 1, warmups = 0)
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class MemoryBaseline {
    @Test
    void first(Server server) {
      PIDS.add(server.pid().orElseThrow());
    }

    @Test
    @ExpectBaseline(file = "${file}", metrics = Metric.PEAK_RSS_MIB)
    void second() {}
  }

  @SharedServer
  @LlamaServer(model = MODEL, args = "-t 1")
  static class Crashing {
    @RepeatedTest(3)
    void secondCrashes(Server server) throws Exception {
      PIDS.add(server.pid().orElseThrow());
      if (PIDS.size() == 2) {
        ProcessHandle process = ProcessHandle.of(PIDS.get(1)).orElseThrow();
        process.destroyForcibly();
        process.onExit().get();
      }
    }
  }

  @SharedServer
  @LlamaServer(model = MODEL, args = "-t 1")
  static class PausesAfterItsTest {
    @Test
    void first(Server server) {
      PIDS.add(server.pid().orElseThrow());
    }

    @AfterEach
    void pause() throws IOException {
      System.err.println("idle " + PIDS.get(0));
      System.in.read();
    }

    public static void main(String[] args) {
      new Gate(PausesAfterItsTest.class, Path.of(args[0])).runAll();
    }
  }

  @Test
  void tenTestsUseOneStartThatEndsWithTheirClass() throws IOException {
    Path starts = output.resolve("starts");
    Path slowToLoad =
        Scripts.wrapper(output, "echo start >>'" + starts + "'\nsleep 5\nexec \"$real\" \"$@\"");
    List<Gate.Result> results =
        new Gate(TenTests.class, output)
            .set("tokenband.binary", slowToLoad)
            .set("junit.jupiter.execution.parallel.enabled", true)
            .set("junit.jupiter.execution.parallel.mode.default", "concurrent")
            .runAll();

    assertThat(results)
        .extracting(Gate.Result::kind)
        .hasSize(10)
        .containsOnlyOnce("failure")
        .doesNotContain("error");
    assertThat(starts).hasContent("start");
    assertThat(PIDS).hasSize(10).containsOnly(PIDS.get(0));
    assertThat(ProcessHandle.of(PIDS.get(0))).isEmpty();
    Path small = output.resolve(TenTests.class.getName()).resolve("aSmall");
    assertThat(ResultFiles.read(small.resolve("1/receipt.json")).facts().contextPerSlot())
        .isGreaterThan(732);
    Set<String> prompts = new HashSet<>();
    for (int i = 1; i <= 8; i++) {
      String log = new String(Files.readAllBytes(small.resolve(i + "/server.log")), UTF_8);
      assertThat(log).contains("system_info");
      assertThat(log.lines().filter(line -> line.contains("prompt eval time"))).hasSizeLessThan(3);
      prompts.add(
          Json.parse(Files.readString(small.resolve(i + "/" + RawRow.FILE_NAME)))
              .findValuesAsText("prompt_sha256")
              .get(0));
    }
    assertThat(prompts).hasSize(8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"chats", "embeds"})
  void aSiblingNeverMakesTheServerSmaller(String method) {
    new Gate(Unlike.class, output).run(method).passed();
  }

  @Test
  void aBaselineOnMemoryGetsAServerOfItsOwn() {
    List<Gate.Result> results =
        new Gate(MemoryBaseline.class, output).set("file", output.resolve("none.json")).runAll();

    assertThat(results.get(1).receipt().innerPid()).isNotNull().isNotEqualTo(PIDS.get(0));
  }

  @Test
  void aCrashFailsItsTestAndTheNextGetsANewServer() {
    List<Gate.Result> results = new Gate(Crashing.class, output).runAll();

    assertThat(results).extracting(Gate.Result::kind).containsExactly("pass", "error", "pass");
    assertThat(results.get(1).message()).contains("SIGKILL");
    assertThat(PIDS.get(1)).isEqualTo(PIDS.get(0)).isNotEqualTo(PIDS.get(2));
  }

  @Test
  @Timeout(900)
  void anIdleServerHoldsTheLockAndEndsWithAKilledJvm() throws Exception {
    Process child = new ChildJvm(output).start(PausesAfterItsTest.class, output.toString());
    try {
      String idle =
          child
              .inputReader()
              .lines()
              .filter(line -> line.startsWith("idle "))
              .findFirst()
              .orElseThrow();
      ProcessHandle server = ProcessHandle.of(Long.parseLong(idle.substring(5))).orElseThrow();
      CompletableFuture<String> waiting = new CompletableFuture<>();
      CompletableFuture<Void> measured =
          CompletableFuture.runAsync(
              () -> MachineLock.acquire("another", waiting::complete).close());
      assertThat(waiting.get(60, TimeUnit.SECONDS)).contains("PausesAfterItsTest");

      child.destroyForcibly();
      server.onExit().get(60, TimeUnit.SECONDS);
      measured.get();
    } finally {
      child.destroyForcibly();
    }
  }
}
