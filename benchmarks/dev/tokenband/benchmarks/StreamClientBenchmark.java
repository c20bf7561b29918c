package dev.tokenband.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.Loopback;
import dev.tokenband.testing.MeasuredWindow;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.StandIn.Kind;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How many events the client can stamp and parse, and what a long window costs in memory. */
class StreamClientBenchmark {
  private static final int EVENTS = 500_000;
  private static final int ROUNDS = 3;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** A write for each event costs the client the most; large writes show the parser alone. */
  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void readsAHundredThousandEventsASecondOnOneCore(int eventsPerWrite) {
    List<byte[]> writes = writes(eventsPerWrite);
    try (StandIn server = new StandIn(Kind.SGLANG)) {
      InferenceClient client =
          ServerHandles.attach(server.url(), ServerHandles.workload(EVENTS, true)).client();
      Request request = new Request(client.prompt(64, 0), EVENTS, false);
      server.fault =
          call -> {
            call.beginStream();
            for (byte[] write : writes) {
              call.raw(write);
            }
            call.event("[DONE]");
            call.endStream();
          };
      List<Double> ours = new ArrayList<>();
      List<Double> perCpuSecond = new ArrayList<>();
      List<Double> curl = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        long started = System.nanoTime();
        long cpu = THREADS.getCurrentThreadCpuTime();
        assertThat(client.generate(request, StreamObserver.NONE).chunks()).isEqualTo(EVENTS);
        perCpuSecond.add(EVENTS * 1e9 / (THREADS.getCurrentThreadCpuTime() - cpu));
        ours.add(EVENTS / Numbers.secondsSince(started));
        curl.add(EVENTS / curlSeconds(server.url()));
      }

      System.out.printf(
          Locale.ROOT,
          "%3d events a write: Tokenband %.0f events/s (%.0f per CPU second), curl %.0f, ratio %.2f%n",
          eventsPerWrite,
          Samples.median(ours),
          Samples.median(perCpuSecond),
          Samples.median(curl),
          Samples.median(ours) / Samples.median(curl));
      // By CPU time, since with a write for each event the sender can be the slower side.
      assertThat(Samples.median(perCpuSecond)).isGreaterThan(100_000);
    }
  }

  private static List<byte[]> writes(int eventsPerWrite) {
    List<byte[]> writes = new ArrayList<>();
    StringBuilder write = new StringBuilder();
    for (int n = 1; n <= EVENTS; n++) {
      write.append(
          Loopback.Call.chunk(
              "data: {\"id\":\"chatcmpl-1\",\"object\":\"chat.completion.chunk\",\"created\":1700000000,"
                  + "\"model\":\"stand-in\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\" word\"},"
                  + "\"logprobs\":null,\"finish_reason\":null}],\"usage\":{\"prompt_tokens\":64,"
                  + "\"completion_tokens\":"
                  + n
                  + ",\"total_tokens\":"
                  + (64 + n)
                  + "}}\n\n"));
      if (n % eventsPerWrite == 0) {
        writes.add(write.toString().getBytes(UTF_8));
        write.setLength(0);
      }
    }
    return writes;
  }

  private static double curlSeconds(String url) {
    List<String> command =
        Words.split(
            "curl -sf --noproxy * -o /dev/null -w %{time_total} -d {} "
                + url
                + "/v1/chat/completions");
    Programs.Result result = Programs.run(command, Duration.ofMinutes(2));
    assertThat(result.succeeded()).as("curl: %s", result.output()).isTrue();
    return Double.parseDouble(result.output().strip().replace(',', '.'));
  }

  @Test
  void memoryIsFlatInAWindowTenTimesAsLong(@TempDir Path folder) throws Exception {
    long shortWindow = liveBytesLateIn(Duration.ofSeconds(3), folder);
    long longWindow = liveBytesLateIn(Duration.ofSeconds(30), folder);

    System.out.printf(
        Locale.ROOT,
        "Live heap: %.2f MiB in a window of 3 s, %.2f MiB in one of 30 s%n",
        shortWindow / 1048576.0,
        longWindow / 1048576.0);
    // Keeping one long for each event would add 2 MiB.
    assertThat(longWindow - shortWindow).isLessThan(1 << 20);
  }

  private static long liveBytesLateIn(Duration window, Path folder) throws Exception {
    WorkloadPlan workload = ServerHandles.workload(500, false);
    try (StandIn server = new StandIn(Kind.VLLM)) {
      server.tokensPerSecond = 320;
      ServerHandle handle = ServerHandles.attach(server.url(), workload);

      CompletableFuture<Load> load =
          CompletableFuture.supplyAsync(
              () -> MeasuredWindow.of(handle, workload, 32, window, folder).load());
      Thread.sleep(window.toMillis());
      System.gc();
      long live = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      assertThat(load).isNotDone();
      assertThat(load.get().outputTokens()).isGreaterThan(9000 * window.toSeconds());
      return live;
    }
  }
}
