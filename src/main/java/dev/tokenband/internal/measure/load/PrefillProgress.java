package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;

/** Says every few seconds how far a long prefill has come. */
public class PrefillProgress implements StreamObserver {
  private final Progress progress;
  private long lastNanos = System.nanoTime();
  private int lastTokens;

  public PrefillProgress(Progress progress) {
    this.progress = progress.atMostEvery(Duration.ofSeconds(5));
  }

  @Override
  public void tokens(long nanos, int tokensSoFar) {}

  @Override
  public void prefilled(int tokens, int total) {
    if (tokens > lastTokens && tokens < total) {
      // Prefill slows as the context fills, so the latest pace gives a lower bound.
      double left = Numbers.secondsSince(lastNanos) / (tokens - lastTokens) * (total - tokens);
      progress.say(
          "Prefill: "
              + tokens
              + " of "
              + total
              + " tokens; at least "
              + Numbers.duration(left)
              + " left");
    }
    lastNanos = System.nanoTime();
    lastTokens = tokens;
  }
}
