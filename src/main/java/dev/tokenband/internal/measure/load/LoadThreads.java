package dev.tokenband.internal.measure.load;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Makes and ends the threads of a load. */
final class LoadThreads {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private LoadThreads() {}

  /** A daemon, so that a request that hangs cannot keep the JVM alive. */
  static Thread create(String name, Runnable work) {
    Thread thread = new Thread(work, "tokenband-" + name);
    thread.setDaemon(true);
    return thread;
  }

  /** Interrupts every request, and waits for the threads so that none reaches the next sample. */
  static void stop(ExecutorService pool) {
    pool.shutdownNow();
    try {
      var unused = pool.awaitTermination(STOP_LIMIT.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
