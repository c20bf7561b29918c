package dev.tokenband.features.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Results;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of load and metric in a comparison, on the real server, with manifold differences. */
@NeedsServer
class ComparedMetricsTest {
  private static final String SMALL = "synthetic:dense,width=64,layers=4";
  private static final String DEEP = "synthetic:dense,width=64,layers=40";
  private static final String WIDE = "synthetic:dense,width=1024,layers=4";

  @TempDir Path output;

  @LlamaServer(model = "${model}", args = "-t 1")
  @Context(32)
  @Workload(tokens = 32)
  static class Suite {
    @Test
    @Concurrency(3)
    @ExpectNoSlowerThan(model = "${reference}", metrics = Metric.AGGREGATE_DECODE, detect = 0.3)
    void streams() {}

    @Test
    @LlamaServer(model = "${model}", args = "-t 1 -np 1")
    @Context(16)
    @Workload(tokens = 64)
    @Concurrency(3)
    @ExpectNoSlowerThan(args = "-t 1 -np 3", metrics = Metric.TPOT_MS, detect = 0.5)
    void queues() {}

    @Test
    @Workload(tokens = 101)
    @ExpectNoSlowerThan(
        model = "${reference}",
        metrics = Metric.ITL_MS,
        percentile = 95,
        detect = 0.3)
    void tail() {}

    @Test
    @Workload(tokens = 4)
    @ExpectNoSlowerThan(model = "${reference}", metrics = Metric.PEAK_RSS_MIB, detect = 0.2)
    void memory() {}

    @Test
    @ExpectFasterThan(model = "${reference}", by = 0.5)
    void gain() {}
  }

  private Gate.Result run(String method, String model, String reference) {
    return new Gate(Suite.class, output)
        .set("model", model)
        .set("reference", reference)
        .run(method);
  }

  @Test
  void threeStreamsAreComparedOnTheirAggregateRate() {
    Gate.Result slower = run("streams", DEEP, SMALL);
    assertThat(slower.failure()).startsWith("REGRESSION aggregate decode at 32 with 3 streams: ");
    Receipt receipt = Results.read(slower.folder().resolve("receipt.json"));
    assertThat(receipt.slowdown(Metric.AGGREGATE_DECODE, 32, 3).orElseThrow()).isPositive();
    assertThat(receipt.slowdown(Metric.AGGREGATE_DECODE, 32)).isEmpty();
    assertThat(run("streams", SMALL, DEEP).passed().printed())
        .contains("PASS aggregate decode at 32 with 3 streams: ");
  }

  @Test
  void aPaceThatIsBoughtWithAQueueIsARegression() {
    assertThat(run("queues", SMALL, SMALL).failure())
        .contains("REGRESSION TTFT at 16 with 3 streams");
  }

  @Test
  void theTailOfTheGapsIsCompared() {
    assertThat(run("tail", DEEP, SMALL).failure()).startsWith("REGRESSION p95 ITL at 32: ");
    assertThat(run("tail", SMALL, DEEP).passed().printed()).contains("PASS p95 ITL at 32: ");
  }

  @Test
  void peakMemoryIsCompared() {
    assertThat(run("memory", WIDE, SMALL).failure())
        .startsWith("REGRESSION peak RSS at 32: ")
        .contains(" more than model");
    assertThat(run("memory", SMALL, SMALL).passed().printed()).contains("PASS peak RSS at 32: ");
  }

  @Test
  void aGainPassesOnlyIfItIsThere() {
    run("gain", SMALL, DEEP).passed();
    assertThat(run("gain", DEEP, DEEP).failure())
        .startsWith("REGRESSION decode at 32: ")
        .contains("expected at least 50.0% faster");
  }
}
