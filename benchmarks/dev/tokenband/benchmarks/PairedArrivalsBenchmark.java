package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.ReadsVerdicts;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Comparisons under arrivals on the real server: against itself, and with twice the layers. */
@ExtendWith(ReadsVerdicts.class)
class PairedArrivalsBenchmark {
  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void onlyTheHeavierModelIsSlower(int layers, @TempDir Path output) {
    Receipt receipt =
        Tokenband.test("pairedArrivals")
            .set("tokenband.output", output.toString())
            .set("tokenband.binary", RealServer.binary().executable().toString())
            .llamaServer(
                server -> server.model("synthetic:dense,width=64,layers=" + layers).args("-t 1"))
            .context(32)
            .workload(workload -> workload.tokens(32))
            .arrivals(arrivals -> arrivals.value(10).windowSeconds(1))
            .expectNoSlowerThan(
                reference ->
                    reference
                        .model("synthetic:dense,width=64,layers=4")
                        .detect(0.3)
                        .percentile(50)
                        .budgetSeconds(Integer.getInteger("benchmark.seconds", 0)))
            .run();
    TestReceipt stored = ResultFiles.read(receipt.path()).receipt();
    System.out.println(
        layers
            + " layers against 4, "
            + stored.comparison().mode()
            + ": "
            + stored.comparison().changes());

    assertThat(stored.outcome()).isEqualTo(layers == 4 ? Outcome.PASS : Outcome.REGRESSION);
  }
}
