package dev.tokenband.internal.server.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The few lines that explain why a server exited or hangs. */
public final class LogExcerpt {
  private static final int BYTES_READ = 512 << 10;
  private static final int MOST_FAULTS = 8;
  private static final int LAST_LINES = 6;

  private final Set<String> faults = new LinkedHashSet<>();
  private final Deque<LogLine> last = new ArrayDeque<>();
  private boolean ended;

  private LogExcerpt() {}

  /**
   * The errors since the server was last healthy and, unless one of them ended it, its last lines.
   * Empty for a log that is empty or cannot be read, since the caller is already reporting a fault.
   */
  public static List<String> of(Path log) {
    LogExcerpt excerpt = new LogExcerpt();
    try {
      LogFile.readEnd(log, BYTES_READ, excerpt::accept);
    } catch (IOException unreadable) {
      return List.of();
    }
    Set<String> lines = new LinkedHashSet<>(excerpt.faults);
    if (!excerpt.ended) {
      excerpt.last.forEach(line -> lines.add(line.quoted()));
    }
    return List.copyOf(lines);
  }

  private void accept(LogLine line) {
    if (line.startsWith("model loaded")) {
      faults.clear();
      ended = false;
    }
    ErrorKind fault = ErrorKind.of(line);
    boolean ends = fault != null && fault.fatal() && !ended;
    if (ends && faults.isEmpty() && (fault == ErrorKind.EXIT || fault == ErrorKind.SIGNAL)) {
      // These lines name no cause, so the lines before them are needed too.
      last.forEach(before -> faults.add(before.quoted()));
    }
    if (ends || ((fault != null || line.level() == 'E') && faults.size() < MOST_FAULTS)) {
      faults.add(line.quoted());
    }
    ended |= ends;
    last.addLast(line);
    if (last.size() > LAST_LINES) {
      last.removeFirst();
    }
  }
}
