package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.server.llama.install.BuildMemo;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
class LlamaHelpTest {
  private static final LlamaPlan PLAN =
      new LlamaPlan("", "", ImagePlan.NONE, "", "", List.of(), Map.of(), Duration.ofMinutes(1));

  @TempDir Path cache;

  private FlagTable flagsOf(ServerBinary binary) {
    return LlamaHelp.of(binary, PLAN, new BuildMemo(binary, cache));
  }

  private Path keptFile() throws IOException {
    try (Stream<Path> files = Files.list(cache.resolve("builds"))) {
      return files.findFirst().orElseThrow();
    }
  }

  @Test
  void theCacheGivesBackWhatTheHelpSaid() {
    FlagTable asked = flagsOf(RealServer.binary());
    FlagTable recalled = flagsOf(RealServer.binary());

    assertThat(recalled).usingRecursiveComparison().isEqualTo(asked);
    assertThat(recalled.find("-ngl").orElseThrow().variable()).isEqualTo("LLAMA_ARG_N_GPU_LAYERS");
    assertThat(recalled.hasTraceLevel()).isTrue();
  }

  @Test
  void theBinaryIsAskedAgainOnlyIfTheCacheIsStaleOrBroken() throws IOException {
    flagsOf(RealServer.binary());
    String planted = Files.readString(keptFile()).replace("--n-cpu-moe", "--planted");

    Disk.replace(keptFile(), planted);
    assertThat(flagsOf(RealServer.binary()).has("--planted")).isTrue();
    for (String spoilt :
        List.of(
            planted.replace("\"stamp\": \"", "\"stamp\": \"0"),
            planted.replace("\"flags\"", "\"other\""),
            planted.substring(0, 99),
            "[]",
            "")) {
      Disk.replace(keptFile(), spoilt);
      FlagTable flags = flagsOf(RealServer.binary());
      assertThat(flags.has("--planted")).isFalse();
      assertThat(flags.has("--n-cpu-moe")).isTrue();
    }
  }

  @Test
  void aScriptsFlagsAreNotKeptOnDisk() {
    Path script = Scripts.wrapper(cache, "exit 1");

    assertThat(flagsOf(new ServerBinary(script, "given path", Map.of())).has("--host")).isTrue();
    assertThat(cache.resolve("builds")).doesNotExist();
  }
}
