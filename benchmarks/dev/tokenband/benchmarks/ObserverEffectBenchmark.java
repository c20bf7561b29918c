package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.CellEvidence;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Regime;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.core.stats.StartFigures;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/**
 * Streaming and telemetry slow decoding by at most 1%, against requests that have neither. Each
 * pairing has {@code -Dbenchmark.minutes=N} as its budget.
 *
 * <p>A bare request has no chunks to stamp, so both sides are read from the server's own clock.
 */
class ObserverEffectBenchmark {
  /** 55-80 tok/s, about as fast as the models that people gate. */
  private static final String USUAL = "synthetic:dense,width=1024,layers=4";

  /** About 200 tok/s. */
  private static final String FAST = "synthetic:dense,width=512,layers=4";

  // Only short pairs see through a noisy host. They overstate the cost, part of which is fixed.
  private static final int TOKENS = 8;
  private static final int PAIRS = 20;
  private static final double BUDGET_SECONDS =
      60 * Double.parseDouble(System.getProperty("benchmark.minutes", "30"));
  private static final Cell CELL = new Cell(Metric.DECODE, Setting.CONTEXT, 1);

  @Test
  void againstBareRequests() {
    Standing cost = againstBare(Clients.TOKENBAND, USUAL, "");

    assertThat(cost.finding()).isNotEqualTo(Finding.UNDECIDED);
    assertThat(cost.estimate().slowdown()).isLessThanOrEqualTo(0.01);
  }

  /**
   * The limit that the manual states: the server's thread that writes a stream takes a fast model's
   * only CPU for more than 1% of the time, whoever reads it.
   */
  @Test
  void noClientMeetsItWithAFastModelOnOneCpu() {
    againstBare(Clients.TOKENBAND, FAST, Setting.ONE_THREAD.cpus());
    Standing drained = againstBare(Clients.DRAINED, FAST, Setting.ONE_THREAD.cpus());

    assertThat(drained.finding()).isEqualTo(Finding.SLOWER);
    assertThat(drained.estimate().slowdown()).isGreaterThan(0.01);
  }

  /** Each start serves both clients, so that its luck favours neither. */
  @SuppressWarnings("try") // The lock is held, not used.
  private static Standing againstBare(Clients client, String model, String cpus) {
    TestDefinition test = Setting.define(new Setting(1, cpus).test(model, TOKENS));
    Disk.createFolder(test.plan().identity().folder());
    CellEvidence evidence =
        new CellEvidence(CELL, Question.whichIsFaster(0.01), 1, new Regime(false, true, true, 0));
    long began = System.nanoTime();
    try (MachineLock lock = MachineLock.acquire("ObserverEffectBenchmark", Setting::say);
        ServerPool pool = test.openPool(Setting::say)) {
      while (evidence.finding() == Finding.UNDECIDED
          && Numbers.secondsSince(began) < BUDGET_SECONDS) {
        try (ServerHandle server = pool.start(pool.prepare(test.plan().server()), "server.log")) {
          double logRatio =
              medianLogRatio(client.apply(server).client(), Clients.BARE.apply(server).client());
          evidence.add(
              new StartFigures(List.of(Math.exp(-logRatio)), null, 1, 0),
              new StartFigures(List.of(1.0), null, 1, 0));
        }
      }
    }
    Standing standing = evidence.standing();
    System.out.println(
        client
            + ", "
            + model
            + ", CPUs "
            + cpus
            + ": "
            + standing.finding()
            + ", "
            + standing.estimate());
    return standing;
  }

  private static double medianLogRatio(InferenceClient watched, InferenceClient bare) {
    Request request = new Request(watched.prompt(Setting.CONTEXT, 0), TOKENS, true);
    ToDoubleFunction<InferenceClient> logTime =
        client -> Math.log(client.generate(request, StreamObserver.NONE).report().decodeMs());
    var unused = logTime.applyAsDouble(bare);
    List<Double> logRatios = new ArrayList<>();
    while (logRatios.size() < PAIRS) {
      logRatios.add(logTime.applyAsDouble(watched) - logTime.applyAsDouble(bare));
      logRatios.add(-logTime.applyAsDouble(bare) + logTime.applyAsDouble(watched));
    }
    return Samples.median(logRatios);
  }
}
