package dev.tokenband.internal.server.log;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The log lines that are quoted as proof of a fact: distinct, in order, and limited in number. */
final class QuotedLines {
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
