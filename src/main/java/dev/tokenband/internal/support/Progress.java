package dev.tokenband.internal.support;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Where long work says what it is doing, one line at a time. */
@FunctionalInterface
public interface Progress {
  Progress SILENT = line -> {};

  /** News that the user must see. */
  void say(String line);

  /** What is going on just now. The next status makes it obsolete. */
  default void status(String line) {
    say(line);
  }

  /** A status that knows how long all of the work will still take. */
  default void forecast(String line, double secondsLeft) {
    status(line + ", about " + Numbers.duration(secondsLeft) + " to go");
  }

  /** What only those who ask for everything want to read. */
  default void detail(String line) {
    say(line);
  }

  /** Passes on at most one line in each interval as a status, and none during the first. */
  default Progress atMostEvery(Duration interval) {
    AtomicLong due = new AtomicLong(System.nanoTime() + interval.toNanos());
    return line -> {
      long now = System.nanoTime();
      if (now - due.get() >= 0) {
        due.set(now + interval.toNanos());
        status(line);
      }
    };
  }
}
