package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.testing.MeasuredWindow;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.StandIn.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The rate that a window reports, against a stand-in whose pace is known. */
class KnownPaceBenchmark {
  private static final double PACE = 40;
  // Three seconds, so that every stream restarts inside the window.
  private static final int TOKENS = 120;
  private static final Duration WINDOW = Duration.ofSeconds(5);

  static Stream<Arguments> cases() {
    return Stream.of(1, 8, 256)
        .flatMap(
            streams ->
                Stream.of(
                    Arguments.of(streams, Kind.VLLM, 1, 0),
                    Arguments.of(streams, Kind.OLLAMA, 4, 0),
                    Arguments.of(streams, Kind.SGLANG, 3, 60)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theMeasuredRateIsWithinOnePercent(
      int streams, Kind kind, int tokensPerChunk, int reasoningTokens, @TempDir Path folder) {
    WorkloadPlan workload = ServerHandles.workload(TOKENS, reasoningTokens > 0);
    try (StandIn server = new StandIn(kind)) {
      ServerHandle handle = ServerHandles.attach(server.url(), workload);
      server.tokensPerSecond = PACE;
      server.tokensPerChunk = tokensPerChunk;
      server.reasoningTokens = reasoningTokens;

      Load load = MeasuredWindow.of(handle, workload, streams, WINDOW, folder).load();

      assertThat(load.withheld()).isNull();
      double error = load.decodeTokS() / (streams * PACE) - 1;
      System.out.printf(
          Locale.ROOT,
          "%3d streams, %-6s %d a chunk, %2d thinking: %8.1f of %5.0f tok/s (%+.2f%%), TPOT %.2f of %.2f ms%n",
          streams,
          kind,
          tokensPerChunk,
          reasoningTokens,
          load.decodeTokS(),
          streams * PACE,
          100 * error,
          load.tpotMs().get("50"),
          1000 / PACE);
      assertThat(error).isBetween(-0.01, 0.01);
      assertThat(load.tpotMs().get("50")).isCloseTo(1000 / PACE, withinPercentage(1));
    }
  }
}
