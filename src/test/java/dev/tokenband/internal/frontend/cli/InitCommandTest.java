package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
    // It writes to its working folder, so it needs a JVM of its own.
    List<String> command = new ArrayList<>(List.of("env", "-C", folder.toString()));
    command.addAll(OtherJvm.command(Main.class, OtherJvm.QUICK_START));
    command.addAll(List.of("init", "--context", "16", "--", server, "-t", "1"));

    Programs.Result result = Programs.run(command, Duration.ofMinutes(15));

    assertThat(result.output()).contains("names no model, so the gate measures synthetic:dense");
    assertThat(Files.readString(folder.resolve("target/tokenband/init/receipt.json")))
        .contains("init --context 16 -- " + server + " -t 1");
  }
}
