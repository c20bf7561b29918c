package dev.tokenband.internal.host.fence;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.internal.support.http.UnreachableException;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real llama-server inside the fences. */
@EnabledOnOs(OS.LINUX)
@NeedsServer
class FencedLlamaTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final String KEY = "sk-fenced-1234";

  @TempDir Path folder;

  /** Serves behind a wrapper, frozen, and prints where and with which pids. */
  static final class LlamaOwner {
    private LlamaOwner() {}

    public static void main(String[] arguments) throws IOException {
      try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, RealServer.cache())) {
        ServerProcess server = start(launch, Path.of(arguments[0]));
        awaitHealth(launch);
        System.out.println("frozen " + server.freeze() + "\n" + launch.socket().orElseThrow());
        System.out.println(server.pids().stream().map(String::valueOf).collect(joining(" ")));
        System.in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  @BeforeAll
  static void install() {
    assumeTrue(HostTools.CURRENT.netns().available(), HostTools.CURRENT.netns().obstacle());
    RealServer.binary();
    RealServer.model("synthetic:tiny");
  }

  @ParameterizedTest
  @EnumSource(names = {"WHOLE", "NO_CGROUP"})
  void twoServersTakeTurnsWhileTheOtherIsFrozen(HostKind kind) {
    try (FencedLaunch one = kind.prepare(FencePlan.NONE);
        FencedLaunch two = kind.prepare(FencePlan.NONE)) {
      List<ServerProcess> servers = List.of(start(one, folder), start(two, folder.resolve("two")));
      List<Http> clients = List.of(awaitHealth(one), awaitHealth(two));
      JsonNode ask =
          JsonNodeFactory.instance
              .objectNode()
              .put("prompt", "Once")
              .put("n_predict", 1)
              .put("grammar", "root ::= [a-z]+");
      for (int turn = 0; turn < 6; turn++) {
        ServerProcess resting = servers.get(1 - turn % 2);
        assertThat(resting.freeze()).isTrue();
        assertThat(clients.get(turn % 2).post("/completion", ask, LIMIT).status()).isEqualTo(200);
        Http silent = clients.get(1 - turn % 2);
        assertThatThrownBy(() -> silent.get("/health", Duration.ofMillis(50)))
            .isInstanceOf(TokenbandException.class);
        resting.thaw();
      }
      assertThat(servers).allMatch(server -> server.fences().held().contains(Fence.NETNS));
    }
    assertThat(Scripts.log(folder)).contains("--api-key ***", "listening").doesNotContain(KEY);
  }

  @Test
  void tooLittleMemoryIsNamed() {
    FencePlan plan = FencePlan.of(List.of(), "", "2M");
    HostKind.WHOLE.assumeCgroup(plan);
    try (FencedLaunch launch = FencedLaunch.prepare(plan, true, folder)) {
      ServerProcess server = start(launch, folder);
      assertThat(Scripts.exitCode(server)).isEqualTo(137);
      assertThat(server.killedForMemory()).isTrue();
    }
  }

  @Test
  void killNineOfTheJvmLeavesNoServerSocketOrCgroup() throws IOException {
    Process owner = new ChildJvm(folder).start(LlamaOwner.class, folder.toString());
    try {
      BufferedReader output = owner.inputReader();
      assertThat(output.readLine()).isEqualTo("frozen true");
      Path socket = Path.of(output.readLine());
      List<Long> pids = KernelFiles.words(output.readLine()).stream().map(Long::valueOf).toList();
      assertThat(socket).exists();
      assertThat(pids).hasSize(2).allMatch(Scripts::running);

      owner.toHandle().destroyForcibly();

      BooleanSupplier gone =
          () ->
              pids.stream().noneMatch(Scripts::running)
                  && Scripts.traces(socket.getParent()).isEmpty();
      assertThat(UninterruptibleWait.until(Duration.ofSeconds(5), gone)).isTrue();
    } finally {
      owner.destroyForcibly();
    }
  }

  private static ServerProcess start(FencedLaunch launch, Path folder) {
    ServerBinary binary = RealServer.binary();
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "echo \"$@\"; \"$@\"; exit $?", "wrapper"));
    command.add(binary.executable().toString());
    command.addAll(List.of("-m", RealServer.model("synthetic:tiny").toString()));
    command.addAll(List.of("--host", launch.socket().orElseThrow().toString()));
    command.addAll(List.of("-c", "256", "-t", "1", "--api-key", KEY));
    return launch.start(
        command, binary.env(), folder.resolve("server.log"), Secrets.NONE.and(KEY), List.of());
  }

  private static Http awaitHealth(FencedLaunch launch) {
    Http http =
        new Http(new Endpoint(URI.create("http://localhost"), launch.socket().orElseThrow(), KEY));
    Scripts.await(
        () -> {
          try {
            return http.get("/health", LIMIT).status() == 200;
          } catch (UnreachableException notYet) {
            return false;
          }
        });
    return http;
  }
}
