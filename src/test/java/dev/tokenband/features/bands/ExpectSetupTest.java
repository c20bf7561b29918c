package dev.tokenband.features.bands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.ExpectSetup;
import dev.tokenband.LlamaServer;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
class ExpectSetupTest {
  @TempDir Path output;

  @LlamaServer(model = "synthetic:dense,width=64,layers=1", args = "-t 1 -fa ${flash}")
  @ExpectSetup({"flash_attention=true", "threads<=1", "${more:backend=CPU}"})
  static class OnLlamaServer {
    @Test
    void starts() {}
  }

  @Test
  void passesRegressesOrIsVoidByTheRealLog() {
    Gate gate = new Gate(OnLlamaServer.class, output);

    assertThat(gate.set("flash", "on").run("starts").passed().receipt().verdicts()).hasSize(3);
    assertThat(gate.set("flash", "off").run("starts").failure())
        .startsWith("REGRESSION setup flash_attention: false, expected true");
    assertThat(
            gate.set("flash", "on").set("more", "engine.cuda_graphs!=none").run("starts").error())
        .startsWith("VOID setup engine.cuda_graphs");
  }
}
