package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.InferenceClient;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.OptionalDouble;

/** Asks the server twice a second how many requests are waiting, if it tells. */
final class QueueWatch implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofMillis(500);

  private final IntSummaryStatistics queued = new IntSummaryStatistics();
  private final Thread thread;

  QueueWatch(InferenceClient client) {
    thread = LoadThreads.create("queue-watch", () -> watch(client));
    thread.start();
  }

  private void watch(InferenceClient client) {
    try {
      while (true) {
        client.queuedRequests().ifPresent(this::add);
        Thread.sleep(PERIOD.toMillis());
      }
    } catch (InterruptedException e) {
      // The window is over.
    }
  }

  private synchronized void add(int requests) {
    queued.accept(requests);
  }

  /** Empty for a server that does not tell. */
  synchronized OptionalDouble mean() {
    return queued.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(queued.getAverage());
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
