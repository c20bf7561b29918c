package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot work is said while another measurement still holds the machine. */
@NeedsServer
class RefusedFirstTest {
  @TempDir Path folder;

  @LlamaServer(model = "synthetic:tiny,context=256", args = "-t 1")
  @Context(64)
  @ExpectBand(min = 0.01)
  static class Suite {
    @Test
    @Context(4096)
    void pastTheModelsLimit() {}

    @Test
    @ExpectBand(percentile = 5, min = 1)
    void tooFewRuns() {}

    @Test
    @LlamaServer(args = "--models-dir models")
    void router() {}

    @Test
    @LlamaServer(args = "--gpt-oss-20b-default")
    void preset() {}

    @Test
    @LlamaServer(args = "--api-key-file ${file}")
    void keyFile() {}

    @Test
    @Workload(corpus = "${file}")
    void corpus() {}
  }

  private Gate gate() {
    return new Gate(Suite.class, folder.resolve("out")).set("file", folder.resolve("file"));
  }

  private String refusal(String method) {
    return assertTimeoutPreemptively(Duration.ofMinutes(1), () -> gate().run(method).error());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void withoutWaitingForTheLock() {
    try (MachineLock ignored = MachineLock.acquire("RefusedFirstTest", Progress.SILENT)) {
      assertThat(refusal("pastTheModelsLimit")).contains("the model allows 256 tokens");
      assertThat(refusal("tooFewRuns")).contains("Raise @Workload repeats to 100");
      assertThat(refusal("router")).contains("--models-dir asks for llama-server's router");
      assertThat(refusal("preset")).contains("picks a model of its own");
      assertThat(refusal("corpus")).startsWith("Cannot read the corpus");
      for (String saved : List.of("sk-1234\r\n", "\uFEFFsk-1234\n", "sk-1234 \n", "")) {
        Disk.replace(folder.resolve("file"), saved);
        assertThat(refusal("keyFile"))
            .contains("CRLF", "byte order mark")
            .doesNotContain("sk-1234");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tokenband.model", "tokenband.binary", "tokenband.bandwidth"})
  void anEmptySettingIsNotReplacedByItsDefault(String key) {
    assertThat(gate().set(key, "").run("tooFewRuns").error())
        .startsWith(key + " is set, but empty");
  }
}
