package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.ReadsVerdicts;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Slow;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Arrivals under comparisons, baselines and sweeps. */
@Slow
@ExtendWith(ReadsVerdicts.class)
class ArrivalsWithChecksTest {
  @TempDir Path output;

  private Tokenband test() {
    return Tokenband.test("arrivals")
        .set("tokenband.output", output.toString())
        .context(32)
        .workload(workload -> workload.tokens(8).repeats(1))
        .arrivals(arrivals -> arrivals.value(20).windowSeconds(1));
  }

  private Tokenband onRealServer() {
    return test()
        .set("tokenband.binary", RealServer.binary().executable().toString())
        .llamaServer(server -> server.model("synthetic:dense,width=64,layers=1").args("-t 1"));
  }

  private static TestReceipt stored(Receipt receipt) {
    return ResultFiles.read(receipt.path()).receipt();
  }

  private static List<String> verdicts(Receipt receipt) {
    return stored(receipt).verdicts().stream().map(Verdict::firstLine).toList();
  }

  @Test
  void aGoodputThatCollapsesIsARegression() {
    try (StandIn broken = new StandIn(StandIn.Kind.VLLM);
        StandIn healthy = new StandIn(StandIn.Kind.VLLM)) {
      // Its answers take 67 ms a token, and the reference's 5.
      broken.tokensPerSecond = 15;
      healthy.tokensPerSecond = 200;
      Receipt receipt =
          test()
              .openAiServer(server -> server.url(broken.url()))
              .workload(workload -> workload.tokens(4))
              .expectSlo(slo -> slo.tpotMs(50))
              .expectNoSlowerThan(
                  reference -> reference.url(healthy.url()).detect(0.5).percentile(50))
              .run();

      assertThat(verdicts(receipt))
          .anyMatch(line -> line.startsWith("REGRESSION goodput at 32 with 20 requests/s"))
          .anyMatch(line -> line.startsWith("REGRESSION p50 latency at 32 with 20 requests/s"));
      assertThat(receipt.slowdownAtRate(Metric.GOODPUT, 32, 20).orElseThrow()).isGreaterThan(0.9);
      assertThat(receipt.slowdownAtRate(Metric.GOODPUT, 32, 10)).isEmpty();
    }
  }

  @Test
  void aBaselineKeepsItsRate() throws IOException {
    Path file = output.resolve("baselines.json");
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      server.tokensPerSecond = 200;
      Supplier<Tokenband> gate =
          () ->
              test()
                  .openAiServer(attached -> attached.url(server.url()))
                  .arrivals(arrivals -> arrivals.value(5).windowSeconds(1))
                  .expectBaseline(
                      baseline ->
                          baseline.file(file.toString()).metrics(Metric.LATENCY_MS).tolerance(0.9));
      assertThat(verdicts(gate.get().set("tokenband.record", "true").run()))
          .noneMatch(line -> line.startsWith("REGRESSION"));
      assertThat(Files.readString(file)).contains("\"schema_version\": 2", "\"rate\": 5.0");

      server.tokensPerSecond = 15;
      assertThat(verdicts(gate.get().run()))
          .anyMatch(line -> line.startsWith("REGRESSION latency at 32 with 5 requests/s"));
    }
  }

  @Test
  @NeedsServer
  void aSweepMeasuresItsRowsOnTheSchedule() {
    Receipt receipt =
        onRealServer()
            .arrivals(arrivals -> arrivals.value(10).windowSeconds(1))
            .sweep(sweep -> sweep.metric(Metric.GOODPUT).value(Tokenband.stage("--no-such-flag")))
            .run();

    assertThat(receipt.sweepRows().get(0).value()).hasValue(10);
  }
}
