package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.run.compare.StartRecord;
import dev.tokenband.internal.run.sweep.CandidateComparisons;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.LlamaLauncher;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * How often a sweep finds the true winner, beside a search for the best average that gets the same
 * time. The candidates are models that differ only in their layers, so the true order is known.
 */
class SweepBenchmark {
  private static final int SWEEPS = Integer.getInteger("sweeps", 10);
  private static final int START = 20;
  private static final int BEST = 16;
  private static final int RUNNER_UP = 17;
  private static final List<Integer> CANDIDATES = List.of(BEST, RUNNER_UP, 22, 26, 30, 36);
  private static final int CONTEXT = 64;
  private static final int TOKENS = 24;
  private static final WorkloadPlan WORKLOAD =
      new WorkloadPlan(List.of(CONTEXT), TOKENS, 3, 1, 0, null, "{}", false, false);

  @TempDir Path folder;

  @LlamaServer(args = "-t 1 -m ${start}")
  static class Suite {
    @Test
    @Context(CONTEXT)
    @Workload(tokens = TOKENS)
    @Sweep(@Stage({"-m ${c0}", "-m ${c1}", "-m ${c2}", "-m ${c3}", "-m ${c4}", "-m ${c5}"}))
    void sweep() {}
  }

  @Test
  void findsTheWinnerNineTimesInTen() {
    double gap = withLock(this::runnerUpsGap);
    int sweepHits = 0;
    int plainHits = 0;
    for (int round = 1; round <= SWEEPS; round++) {
      List<Integer> order = new ArrayList<>(CANDIDATES);
      Collections.shuffle(order, new Random(round * 7919L));
      Gate gate = new Gate(Suite.class, folder).set("start", model(START));
      for (int i = 0; i < order.size(); i++) {
        gate.set("c" + i, model(order.get(i)));
      }
      Gate.Result result = gate.run("sweep");
      double seconds = secondsUnderTheLock(result);
      String winner = String.valueOf(result.receipt().sweep().winner());
      int swept =
          order.stream().filter(layers -> winner.contains(model(layers))).findFirst().orElse(0);
      int plain = withLock(() -> bestAverage(order, seconds));
      sweepHits += swept == BEST ? 1 : 0;
      plainHits += plain == BEST ? 1 : 0;
      System.out.println(
          "sweep %d of %s layers, %s s: the sweep chose %s, the best average %d"
              .formatted(
                  round,
                  order,
                  Numbers.fixed(seconds, 1),
                  swept == 0 ? "none: " + result.message() : swept,
                  plain));
    }
    System.out.println(
        "sweep: true winner in %d of %d; best average in the same time: %d; runner-up %s behind"
            .formatted(sweepHits, SWEEPS, plainHits, Numbers.percent(gap, 1)));
    assertThat(gap).as("the runner-up's gap").isBetween(0.04, 0.08);
    assertThat(sweepHits).isGreaterThanOrEqualTo(SWEEPS - SWEEPS / 10);
  }

  /** The telemetry's clock leaves out the wait for other tests. */
  private static double secondsUnderTheLock(Gate.Result result) {
    String lastRow = result.file("telemetry-1hz.csv").lines().reduce((a, b) -> b).orElseThrow();
    return Double.parseDouble(lastRow.substring(0, lastRow.indexOf(',')));
  }

  /** One start for each candidate, and runs until its share of the time is spent. */
  private int bestAverage(List<Integer> order, double seconds) {
    Map<Integer, Double> averages = new HashMap<>();
    for (int layers : order) {
      long began = System.nanoTime();
      DoubleSummaryStatistics rates = new DoubleSummaryStatistics();
      try (ServerHandle handle = start(layers)) {
        rate(handle, -1);
        do {
          rates.accept(rate(handle, (int) rates.getCount()));
        } while (Numbers.secondsSince(began) < seconds / order.size());
      }
      averages.put(layers, rates.getAverage());
    }
    return Collections.max(averages.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  private static double rate(ServerHandle handle, int serial) {
    Request request = new Request(handle.client().prompt(CONTEXT, serial), TOKENS, false);
    return handle.client().generate(request, StreamObserver.NONE).decodeRate().orElseThrow();
  }

  /** The median of several comparisons, since each stops as soon as it is sure of the sign. */
  private double runnerUpsGap() {
    List<Double> gaps = new ArrayList<>();
    while (gaps.size() < 3) {
      gaps.add(
          -CandidateComparisons.run(
                  () -> start(RUNNER_UP),
                  () -> start(BEST),
                  false,
                  new StartRecord(List.of()),
                  Traffic.ofFiller(WORKLOAD, List.of(new OneAtATime()), List.of())
                      .experimentsFor(List.of(Metric.DECODE))
                      .get(0),
                  false,
                  Double.POSITIVE_INFINITY,
                  folder,
                  Progress.SILENT)
              .gain());
    }
    return Samples.median(gaps);
  }

  private ServerHandle start(int layers) {
    Duration patience = Duration.ofMinutes(1);
    LlamaPlan plan =
        new LlamaPlan(
            "",
            Binaries.DEFAULT_RELEASE,
            ImagePlan.NONE,
            model(layers),
            "",
            List.of("-t", "1"),
            Map.of(),
            patience);
    ServerNeeds needs = new ServerNeeds(CONTEXT, TOKENS, 1, null);
    return new LlamaLauncher(
            plan,
            WORKLOAD,
            needs,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT)
        .start(FencePlan.NONE, folder.resolve(layers + ".log"), process -> {});
  }

  private static String model(int layers) {
    return RealServer.model("synthetic:dense,width=64,layers=" + layers).toString();
  }

  @SuppressWarnings("try") // The lock is held, not used.
  private static <T> T withLock(Supplier<T> job) {
    try (MachineLock lock = MachineLock.acquire("SweepBenchmark", Progress.SILENT)) {
      return job.get();
    }
  }
}
