package dev.tokenband.internal.host.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Scripts stand in for the engines. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class ContainerEngineTest {
  @TempDir Path folder;

  private String engine(String script) throws IOException {
    Path program = Files.writeString(folder.resolve("docker"), "#!/bin/sh\n" + script);
    program.toFile().setExecutable(true);
    return program.toString();
  }

  @Test
  void aClientWithoutItsDaemonIsQuoted() throws IOException {
    String client = engine("echo 'Is the docker daemon running?' >&2; exit 1");

    assertThatThrownBy(() -> ContainerEngine.find(client, Map.of()))
        .hasMessageContainingAll(
            "has no working engine (Is the docker daemon running?)", "tokenband.containerEngine");
  }

  @Test
  void anEngineOnAnotherMachineIsRefusedButOneBehindLoopbackIsNot() throws IOException {
    String client = engine("exit 0");

    assertThatThrownBy(
            () -> ContainerEngine.find(client, Map.of("DOCKER_HOST", "ssh://me@gpu.example")))
        .hasMessageContaining("another machine by DOCKER_HOST");
    for (String local :
        List.of(
            "unix:///run/docker.sock",
            "tcp://localhost:2375",
            "ssh://core@127.0.0.1:50000/run/podman.sock")) {
      assertThat(ContainerEngine.find(client, Map.of("DOCKER_HOST", local)).program())
          .isEqualTo(client);
    }
  }
}
