package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The main gates, passing and failing, on a llama-server that you built, such as a fork's. */
@EnabledIfSystemProperty(
    named = "server.binary",
    matches = ".+",
    disabledReason = "Give -Dserver.binary=/path/to/llama-server.")
class AnyBuildSuite {
  private static final String MODEL = "synthetic:dense";

  @LlamaServer(model = "${model}", args = "-t 1 -ngl 0")
  @Context(128)
  @Workload(tokens = 64)
  static class Suite {
    @Test
    @ExpectPlacement(Placement.CPU)
    @ExpectBand(range = "${band:0.1..}")
    void band() {}

    @Test
    @Concurrency(value = 3, windowSeconds = 3)
    @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 0.1)
    void streams() {}

    @Test
    @Conversation(turns = 3)
    @ExpectBand(metric = Metric.FOLLOW_UP_TTFT_MS, max = 1e6)
    void chat() {}

    @Test
    @ExpectNoSlowerThan(model = MODEL, detect = 0.3)
    void compared() {}
  }

  private static Gate gate(String name) {
    return new Gate(Suite.class, Path.of("target", "benchmarks", "any-build", name))
        .set("tokenband.binary", System.getProperty("server.binary"))
        .set("model", MODEL);
  }

  @Test
  void aBandPassesAndFails() {
    System.out.println(gate("band").run("band").passed().printed());
    assertThat(gate("missed").set("band", "1000000..").run("band").failure())
        .startsWith("REGRESSION decode at 128");
  }

  @Test
  void parallelStreamsAreVerified() {
    gate("streams").run("streams").passed();
  }

  @Test
  void aChatIsVerified() {
    gate("chat").run("chat").passed();
  }

  @Test
  void aComparisonTellsEqualFromSlower() {
    gate("equal").run("compared").passed();
    assertThat(gate("slower").set("model", MODEL + ",layers=12").run("compared").failure())
        .startsWith("REGRESSION decode at 128");
  }
}
