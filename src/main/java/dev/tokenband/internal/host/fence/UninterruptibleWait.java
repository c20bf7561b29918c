package dev.tokenband.internal.host.fence;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Short waits that an interrupt does not cut off: a timed-out test must still clean up. */
final class UninterruptibleWait {
  private static final long FIRST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  private UninterruptibleWait() {}

  /** Whether the condition came true within the limit. */
  static boolean until(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (!condition.getAsBoolean()) {
        long waited = System.nanoTime() - start;
        if (waited > limit.toNanos()) {
          return false;
        }
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(Math.min(FIRST_PAUSE_NANOS + waited / 8, LONGEST_PAUSE_NANOS));
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Runs work on a thread of its own, which no interrupt reaches and no JVM waits for. */
  static CompletableFuture<Void> inBackground(String name, Runnable work) {
    return CompletableFuture.runAsync(
        work,
        task -> {
          Thread thread = new Thread(task, "tokenband-" + name);
          thread.setDaemon(true);
          thread.start();
        });
  }
}
