package dev.tokenband.internal.support;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Decides how much of one test's progress a person gets to see. */
public final class Console implements Progress, AutoCloseable {
  private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(8);

  /** A line that wraps cannot be written over. */
  private static final int COLUMNS = 79;

  private final Progress lines;
  private final boolean verbose;
  private final @Nullable PrintWriter terminal;
  private final LongSupplier clock;
  private long pause = FIRST_PAUSE.toNanos();
  private long dueAt;
  private long expectedEnd;
  private boolean statusShows;

  /** {@code terminal} is null for a log. */
  Console(Progress lines, boolean verbose, @Nullable PrintWriter terminal, LongSupplier clock) {
    this.lines = lines;
    this.verbose = verbose;
    this.terminal = terminal;
    this.clock = clock;
    dueAt = clock.getAsLong();
    expectedEnd = dueAt;
  }

  @SuppressWarnings("SystemConsoleNull") // It is null before Java 22 and again from 25.
  public static Console over(Progress lines, boolean verbose) {
    java.io.Console system = System.console();
    return new Console(
        lines,
        verbose,
        system != null && isTerminal(system) ? system.writer() : null,
        System::nanoTime);
  }

  /** Java 22 to 24 have a console for a pipe too. */
  private static boolean isTerminal(java.io.Console system) {
    try {
      return Boolean.TRUE.equals(java.io.Console.class.getMethod("isTerminal").invoke(system));
    } catch (ReflectiveOperationException before22) {
      return true;
    }
  }

  @Override
  public synchronized void say(String line) {
    erase();
    lines.say(line);
  }

  @Override
  public void detail(String line) {
    if (verbose) {
      say(line);
    }
  }

  @Override
  public synchronized void forecast(String line, double secondsLeft) {
    expectedEnd = clock.getAsLong() + (long) (secondsLeft * 1e9);
    show(line, ", about " + Numbers.duration(secondsLeft) + " to go");
  }

  @Override
  public synchronized void status(String line) {
    double left = (expectedEnd - clock.getAsLong()) / 1e9;
    show(line, left < 1 ? "" : "; about " + Numbers.duration(left) + " to go in all");
  }

  private void show(String line, String timeLeft) {
    long now = clock.getAsLong();
    if (verbose) {
      say(line + timeLeft);
    } else if (terminal != null) {
      String text = TextTable.oneLine(line);
      String fitting =
          text.substring(0, Math.min(text.length(), COLUMNS - timeLeft.length())) + timeLeft;
      terminal.append('\r').append(fitting).append(" ".repeat(COLUMNS - fitting.length())).flush();
      statusShows = true;
    } else if (now - dueAt >= 0) {
      // The pauses grow, so that a long test stays short in a log, and CI still sees a sign of
      // life.
      dueAt = now + pause;
      pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos());
      say(line + timeLeft);
    }
  }

  private void erase() {
    if (statusShows && terminal != null) {
      terminal.append('\r').append(" ".repeat(COLUMNS)).append('\r').flush();
      statusShows = false;
    }
  }

  @Override
  public synchronized void close() {
    erase();
  }
}
