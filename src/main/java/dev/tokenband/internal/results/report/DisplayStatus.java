package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.Outcome;
import org.jspecify.annotations.Nullable;

/** How a test is shown, in the order of the page: what needs a person comes first. */
enum DisplayStatus {
  REGRESSION("bad"),
  FAILED("bad"),
  ERROR("bad"),
  /** The receipt has no outcome: its test was killed, or is still running. */
  UNFINISHED("bad"),
  OUTSIDE_BAND("odd"),
  VOID("void"),
  PASS("good");

  private final String tone;

  DisplayStatus(String tone) {
    this.tone = tone;
  }

  static DisplayStatus of(@Nullable Outcome outcome) {
    return outcome == null ? UNFINISHED : valueOf(outcome.name());
  }

  String label() {
    return name().replace('_', ' ');
  }

  /** The CSS class that colours it. */
  String tone() {
    return tone;
  }

  /** A message's first line, which need not open with the word that the badge beside it shows. */
  String besideBadge(String message) {
    String line = message.lines().findFirst().orElse("");
    return line.startsWith(label() + " ") ? line.substring(label().length() + 1) : line;
  }
}
