package dev.tokenband.features.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Scripts;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The real server behind help text in ik_llama.cpp's manner. AnyBuildSuite runs the fork itself.
 */
@NeedsServer
class IkForkTest {
  private static final String WRAPPER =
      """
      if [ "$1" = --help ]; then
        cat <<HELP
      usage: llama-server [options]

        -m,    --model FNAME            model path
        -c,    --ctx-size N             size of the prompt context
        -np,   --parallel N             number of parallel sequences
        -t,    --threads N              number of threads
        -rtr,   --run-time-repack       repack tensors
               --host HOST              ip address to listen
               --port PORT              port to listen
               --api-key KEY            API key
      HELP
        exit 1
      fi
      exec '%s' "$@"
      """;

  @LlamaServer(model = "synthetic:dense", args = "-t 1")
  static class Suite {
    @Test
    @Context(64)
    @ExpectBand(min = 0.01)
    void band() {}
  }

  @Test
  void isMeasuredOnAPortThroughTheOpenAiRoutes(@TempDir Path folder) {
    Path wrapper = folder.resolve("llama-server");
    Scripts.write(wrapper, WRAPPER.formatted(RealServer.binary().executable()));

    TestReceipt receipt =
        new Gate(Suite.class, folder.resolve("out"))
            .set("tokenband.binary", wrapper)
            .run("band")
            .passed()
            .receipt();

    assertThat(receipt.fencesHeld()).doesNotContain("netns");
    assertThat(receipt.setup().checks()).contains("model list", "server clock");
  }
}
