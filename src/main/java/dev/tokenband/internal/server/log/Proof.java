package dev.tokenband.internal.server.log;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A few distinct lines, in order. A log that floods cannot make it grow. */
final class Proof {
  private static final int MOST_LINES = 20;

  private final Set<String> lines = new LinkedHashSet<>();

  void add(LogLine line) {
    if (lines.size() < MOST_LINES) {
      lines.add(line.quoted());
    }
  }

  List<String> lines() {
    return List.copyOf(lines);
  }
}
