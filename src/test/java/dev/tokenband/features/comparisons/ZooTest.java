package dev.tokenband.features.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.Zoo;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A comparison catches each kind of slowdown on the real server. */
@NeedsServer
@Tag("zoo")
class ZooTest {
  @TempDir Path output;

  @LlamaServer(
      model = "synthetic:dense,width=64,layers=8",
      args = "-t 1",
      env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
  @Context(64)
  @Workload(tokens = 32)
  static class Suite {
    @Test
    @ExpectNoSlowerThan(
        env = {},
        detect = 0.3)
    void decode() {}

    @Test
    @Workload(tokens = 4)
    @ExpectNoSlowerThan(
        env = {},
        metrics = Metric.TTFT_MS,
        detect = 0.3)
    void firstToken() {}

    @Test
    @Concurrency(3)
    @ExpectNoSlowerThan(
        env = {},
        metrics = Metric.AGGREGATE_DECODE,
        detect = 0.3)
    void streams() {}

    @Test
    @LlamaServer(model = "synthetic:dense,width=64,layers=2", args = "-t 1 -fa on")
    @Context(16)
    @Workload(tokens = 2000)
    @ExpectNoSlowerThan(args = "-t 1 -fa off", detect = 0.3)
    void flashAttention() {}
  }

  @ParameterizedTest
  @CsvSource({
    "UNIFORM, 2, decode, decode",
    "BUSY_STALL, 2, decode, decode",
    "SLEEPING_STALL, 2, decode, decode",
    "GROWTH, 2, decode, decode",
    "WEAR, 20, decode, decode",
    "PREFILL, 3, firstToken, TTFT",
    "TOKENIZER, 3, firstToken, TTFT",
    "BUSY_SENDING, 4, decode, decode",
    "SLEEPING_SENDING, 3, decode, decode",
    "BATCH, 3, streams, aggregate decode"
  })
  void aPlantIsARegression(Zoo kind, double size, String method, String metric) {
    Gate.Result result = kind.plant(new Gate(Suite.class, output), size).run(method);
    assertThat(result.failure()).startsWith("REGRESSION " + metric + " at 64");
  }

  @Test
  void aMistypedPlantStopsTheServer() {
    assertThat(
            Zoo.UNIFORM
                .plant(new Gate(Suite.class, output), 1)
                .set("zoo.1", "ZOO_KIND=unifrom")
                .run("decode")
                .error())
        .contains("unknown ZOO_KIND");
  }

  @Test
  void theLibraryAloneIsNoRegression() {
    Zoo.UNIFORM.plant(new Gate(Suite.class, output), 0).run("decode").passed();
  }

  /** On this model, flash attention is faster at first, and slower over a long answer. */
  @Test
  void flashAttentionOverALongAnswerIsARegression() {
    Gate.Result result = new Gate(Suite.class, output).run("flashAttention");
    assertThat(result.failure()).startsWith("REGRESSION decode at 16: ");
  }
}
