package dev.tokenband.internal.server.log;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The log lines that are quoted as proof of a fact: distinct, in order, and limited in number. */
final class QuotedLines {
  private static final int MOST_LINES = 20;

  private final Set<String> lines = new LinkedHashSet<>();

  void add(LogLine line) {
    add(line.text());
  }

  void add(String text) {
    if (lines.size() < MOST_LINES && !text.isEmpty()) {
      lines.add(LogLine.quote(text));
    }
  }

  void addAll(QuotedLines others) {
    lines.addAll(others.lines);
  }

  List<String> lines() {
    return List.copyOf(lines);
  }
}
