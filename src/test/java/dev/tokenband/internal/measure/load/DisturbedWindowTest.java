package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.testing.MeasuredWindow;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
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
class DisturbedWindowTest {
  @Test
  void aWindowBesideBusyProcessesIsWithheldWhereItMustBeQuiet(@TempDir Path folder)
      throws IOException {
    List<String> command =
        List.of(
            RealServer.binary().executable().toString(),
            "-m",
            RealServer.model("synthetic:dense").toString(),
            "-t",
            "1",
            "--port",
            "{port}");
    List<Process> neighbours = new ArrayList<>();
    try (ServerHandle handle = ServerHandles.launch(command, folder.resolve("server.log"))) {
      for (int i = 0; i <= Runtime.getRuntime().availableProcessors() / 4; i++) {
        neighbours.add(
            new ProcessBuilder("timeout", "60", "sh", "-c", "while :; do :; done").start());
      }

      MeasuredWindow result =
          MeasuredWindow.of(
              handle, ServerHandles.workload(300, false), 1, Duration.ofMillis(500), folder, true);

      assertThat(result.disturbance).contains("other processes");
      assertThat(result.load().withheld()).startsWith("withheld (DISTURBED): other processes");
    } finally {
      neighbours.forEach(Process::destroy);
    }
  }
}
