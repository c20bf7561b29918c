package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.Metric;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.Serials;
import dev.tokenband.internal.measure.load.ScheduledArrivals;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whether one core keeps a schedule of 1000 requests a second, in constant memory. It pins this JVM
 * to the first CPU, and a stand-in in another JVM to the second.
 */
class ArrivalsBenchmark {
  private static final int RATE = Integer.getInteger("benchmark.rate", 1000);
  private static final Duration SHORT =
      Duration.ofMillis(Integer.getInteger("benchmark.millis", 2500));
  private static final int TOKENS = 4;

  /** Prints its address, and serves until its input closes. */
  public static final class StandInProcess {
    private StandInProcess() {}

    public static void main(String[] arguments) throws IOException {
      try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
        server.tokensPerSecond = 200;
        System.out.println(server.url());
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void keepsAThousandRequestsASecondOnOneCore(@TempDir Path folder) throws Exception {
    String pid = String.valueOf(ProcessHandle.current().pid());
    String allowed = taskset("-cp", pid).replaceFirst("(?s).*: ", "").strip();
    assumeTrue(allowed.matches("0(-|,1\\b).*"), "It needs CPUs 0 and 1, and has " + allowed + ".");
    Process server = new ChildJvm(folder).through("taskset", "-c", "1").start(StandInProcess.class);
    try {
      ServerHandle handle =
          ServerHandles.attach(
              server.inputReader().readLine(), ServerHandles.workload(TOKENS, false));
      taskset("-acp", "0", pid);
      InferenceClient client = handle.client();
      window(client, SHORT.multipliedBy(2), 0);
      Window brief = window(client, SHORT, 1);
      Window tenfold = window(client, SHORT.multipliedBy(10), 2);
      System.out.printf(
          Locale.ROOT,
          "%d requests/s: p99 lateness %.2f ms, goodput %.1f; live heap %.2f MiB, and %.2f MiB in a window ten times as long%n",
          RATE,
          tenfold.sample.load().senderLateMs(),
          tenfold.sample.figures().get(Metric.GOODPUT).mean(),
          brief.liveBytes / 1048576.0,
          tenfold.liveBytes / 1048576.0);

      assertThat(tenfold.sample.doubt()).isNull();
      assertThat(tenfold.sample.median(Metric.GOODPUT)).hasValue(RATE);
      assertThat(tenfold.sample.load().senderLateMs()).isLessThan(5);
      // Keeping one record for each request would add more than 30 MiB.
      assertThat(tenfold.liveBytes - brief.liveBytes).isLessThan(4 << 20);
    } finally {
      server.destroy();
      taskset("-acp", allowed, pid);
    }
  }

  private record Window(Sample sample, long liveBytes) {}

  /**
   * The heap is read late in the window. That collection delays far fewer than 1% of the requests.
   */
  private static Window window(InferenceClient client, Duration length, int number) {
    Experiment experiment =
        new Experiment(
            Experiment.Purpose.DECODE,
            new FreshPrompts(32, TOKENS),
            ScheduledArrivals.seeded(RATE, length, 1),
            List.of(
                Metric.GOODPUT,
                Metric.REQUEST_RATE,
                Metric.TTFT_MS,
                Metric.TPOT_MS,
                Metric.ITL_MS,
                Metric.LATENCY_MS),
            1);
    Sampler sampler =
        new Sampler(client, experiment, number, new Serials(number, 3)::next, Progress.SILENT);
    CompletableFuture<Long> live =
        CompletableFuture.supplyAsync(
            () -> {
              System.gc();
              // The usage of this moment would include the garbage made since.
              return ManagementFactory.getMemoryPoolMXBeans().stream()
                  .filter(pool -> pool.getType() == MemoryType.HEAP)
                  .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                  .sum();
            },
            CompletableFuture.delayedExecutor(length.toMillis(), TimeUnit.MILLISECONDS));
    return new Window(sampler.run(SampleClock.REAL).finish(), live.join());
  }

  private static String taskset(String... arguments) {
    Programs.Result result =
        Programs.run(
            Stream.concat(Stream.of("taskset"), Stream.of(arguments)).toList(),
            Duration.ofSeconds(10));
    // A pool's thread may end between being listed and being moved.
    assertThat(result.succeeded() || result.output().contains("No such process"))
        .as("taskset: %s", result.output())
        .isTrue();
    return result.output();
  }
}
