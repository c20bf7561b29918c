package dev.tokenband.internal.server.log;

import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of vLLM or SGLang, without its process, rank, level, time and place in the source.
 *
 * @param level such as INFO, or empty
 * @param file the source file that logged it, such as cuda.py, or empty
 */
record PythonLine(String level, String file, String message) {
  private static final Pattern PREFIX =
      Pattern.compile(
          "(?:\\(\\w{1,60} pid=\\d{1,9}[^)]{0,40}\\) ?){0,3}"
              + "(?:\\[rank\\d{1,4}]: ?)?"
              + "(?:\\[\\d{4}-\\d\\d-\\d\\d [\\d:.]{8,15}[ \\w]{0,60}] )?"
              + "(?:(?<level>DEBUG|INFO|WARNING|ERROR|CRITICAL)"
              + "(?::| \\d\\d-\\d\\d [\\d:.]{8,15} \\[?(?:[\\w./]{0,80}/)?(?<file>\\w{1,80}\\.py):\\d{1,6}])"
              + " *+)?");

  static PythonLine of(LogLine line) {
    Matcher prefix = PREFIX.matcher(line.text());
    if (!prefix.lookingAt()) {
      throw new IllegalStateException("Every part of the prefix is optional");
    }
    return new PythonLine(
        Objects.requireNonNullElse(prefix.group("level"), ""),
        Objects.requireNonNullElse(prefix.group("file"), ""),
        line.text().substring(prefix.end()));
  }

  @Nullable MatchResult match(Pattern pattern) {
    Matcher matcher = pattern.matcher(message);
    return matcher.lookingAt() ? matcher : null;
  }
}
