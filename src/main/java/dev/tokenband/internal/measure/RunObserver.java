package dev.tokenband.internal.measure;

import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Notes one run's chunk times, and reports the progress of a long prefill. */
final class RunObserver implements StreamObserver {
  private final Span span;
  private final Progress progress;
  private final long[] stamps;
  private int chunks;
  private long lastProgressNanos = System.nanoTime();
  private int lastProgressTokens;

  RunObserver(Span span, int tokens, Progress progress) {
    this.span = span;
    this.progress = progress.atMostEvery(Duration.ofSeconds(5));
    stamps = new long[tokens];
  }

  @Override
  public void tokens(long nanos, int tokensSoFar) {
    if (chunks == 0) {
      span.firstToken();
    }
    if (chunks < stamps.length) {
      stamps[chunks++] = nanos;
    }
  }

  @Override
  public void prefilled(int tokens, int total) {
    if (tokens > lastProgressTokens && tokens < total) {
      // Prefill slows as the context fills, so the latest pace gives a lower bound.
      double pace = Numbers.secondsSince(lastProgressNanos) / (tokens - lastProgressTokens);
      progress.say(
          "Prefill: "
              + tokens
              + " of "
              + total
              + " tokens; at least "
              + Numbers.duration(pace * (total - tokens))
              + " left");
    }
    lastProgressNanos = System.nanoTime();
    lastProgressTokens = tokens;
  }

  List<Double> gapsMs() {
    return IntStream.range(1, chunks).mapToObj(i -> (stamps[i] - stamps[i - 1]) / 1e6).toList();
  }
}
