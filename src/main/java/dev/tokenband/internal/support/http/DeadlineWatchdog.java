package dev.tokenband.internal.support.http;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Closes connections that pass their deadline. A Unix socket has no timeouts of its own, and no
 * socket has one for writes. Watching from outside also keeps each read to one system call.
 */
final class DeadlineWatchdog {
  private static final long ROUND_NANOS = Duration.ofMillis(50).toNanos();
  private static final Set<Connection> WATCHED = ConcurrentHashMap.newKeySet();
  private static final Thread THREAD =
      new Thread(DeadlineWatchdog::patrol, "tokenband-http-watchdog");
  private static volatile boolean resting;

  static {
    THREAD.setDaemon(true);
    THREAD.start();
  }

  private DeadlineWatchdog() {}

  static void watch(Connection connection) {
    WATCHED.add(connection);
    if (resting) {
      LockSupport.unpark(THREAD);
    }
  }

  static void release(Connection connection) {
    WATCHED.remove(connection);
  }

  private static void patrol() {
    while (true) {
      resting = true;
      if (WATCHED.isEmpty()) {
        LockSupport.park();
      }
      resting = false;
      LockSupport.parkNanos(ROUND_NANOS);
      long now = System.nanoTime();
      WATCHED.forEach(connection -> connection.expireIfDue(now));
    }
  }
}
