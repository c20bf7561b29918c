package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
@EnabledOnOs(OS.LINUX)
class InitCommandTest {
  @TempDir Path folder;

  @Test
  void saysThatNoModelWasNamedAndKeepsItsOptionsForARepeat() throws IOException {
    String server = RealServer.binary().executable().toString();
    Programs.Result result = tokenband("init", "--context", "16", "--", server, "-t", "1");

    assertThat(result.output()).contains("names no model, so the gate measures synthetic:dense");
    assertThat(Files.readString(folder.resolve("target/tokenband/init/receipt.json")))
        .contains("init --context 16 -- " + server + " -t 1");
  }

  @Test
  void aWrappedCommandIsMeasuredAsPastedAndItsGatePasses() throws IOException {
    String server = RealServer.binary().executable().toString();
    String json = "{\"name\": \"${x}\"}";

    Programs.Result init =
        tokenband(
            "init",
            "--context",
            "16",
            "--",
            "taskset",
            "-c",
            "0",
            server,
            "-t",
            "1",
            "--chat-template-kwargs",
            json);
    Programs.Result gate = tokenband("run", "tokenband.yaml", "-Dband=0.1..1000000");

    assertThat(gate.exitCode()).as(init.output() + gate.output()).isZero();
    Setup setup =
        ResultFiles.read(folder.resolve("target/tokenband/tokenband/decode/receipt.json"))
            .receipt()
            .setup();
    assertThat(setup.command())
        .containsSequence("--fit", "on")
        .contains(json)
        .doesNotContain("off");
    assertThat(setup.build().binary()).endsWith("llama-server.sh");
  }

  /** It writes to its working folder, so it needs a JVM of its own. */
  private Programs.Result tokenband(String... arguments) {
    List<String> command = new ArrayList<>(List.of("env", "-C", folder.toString()));
    command.addAll(OtherJvm.command(Main.class, OtherJvm.QUICK_START));
    command.addAll(List.of(arguments));
    return Programs.run(command, Duration.ofMinutes(15));
  }
}
