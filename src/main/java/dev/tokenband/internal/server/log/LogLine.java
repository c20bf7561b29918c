package dev.tokenband.internal.server.log;

import dev.tokenband.internal.support.TextTable;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of a log, taken apart. Rules match the start of {@code message}, so that a file name or
 * a prompt that quotes a message proves nothing, and so that function names are free to drift.
 *
 * @param child the port of the router's child that wrote it, or empty
 * @param text the line without colours, time or the prefixes of whatever collected it
 * @param level I, W, E or D, or a space where the build prints none
 * @param source the last "name:" before the message, such as load_tensors, or empty
 * @param tagged whether a time or a tag shows that it starts a message of the server's own
 */
record LogLine(
    String child, String text, char level, String source, String message, boolean tagged) {
  static final int QUOTED_CHARS = 500;

  private static final Pattern CHILD = Pattern.compile("\\[ {0,4}(\\d{1,5})] ?");
  private static final Pattern LEVEL =
      Pattern.compile("(\\d{1,9}\\.\\d\\d\\.\\d{3}\\.\\d{3} )?([IWED])(?: |$)");
  private static final Pattern IK_PREFIX =
      Pattern.compile("(INFO|WARN|ERR|VERB) \\[ *+([^\\]]{0,60})] ");
  private static final Pattern TAG = Pattern.compile("(?:srv|slot|cmn|spec|que|res) ++");
  private static final Pattern NAME = Pattern.compile("(\\w++)(?: ?\\(\\))?:(?: ++|$)");
  private static final Pattern SLOT = Pattern.compile("id ++\\d++ \\| task ++-?\\d++ \\| *+");
  private static final Pattern PADDING = Pattern.compile(" {2,}");

  static LogLine parse(String line) {
    Cursor cursor = new Cursor(line);
    cursor.skipPadding();
    String child = cursor.take(CHILD) ? cursor.group(1) : "";
    cursor.skipPadding();
    char level = ' ';
    boolean tagged = false;
    if (cursor.take(LEVEL)) {
      tagged = !cursor.group(1).isEmpty();
      level = cursor.group(2).charAt(0);
    }
    cursor.skipPadding();
    String text = cursor.rest();
    String source = "";
    if (cursor.take(IK_PREFIX)) {
      level = cursor.group(1).equals("VERB") ? 'D' : cursor.group(1).charAt(0);
      source = cursor.group(2);
      tagged = true;
    }
    tagged |= cursor.take(TAG);
    while (cursor.take(NAME)) {
      source = cursor.group(1);
    }
    cursor.take(SLOT);
    return new LogLine(child, text, level, source, cursor.rest(), tagged);
  }

  /**
   * Lines that print the model's metadata. The model's author wrote that text, so it proves
   * nothing.
   */
  boolean describesModel() {
    return (source.equals("print_info") || source.equals("llm_load_print_meta"))
        ? !message.startsWith("n_expert ")
        : message.startsWith("- kv ") || message.startsWith("- type ");
  }

  boolean startsWith(String start) {
    return message.startsWith(start);
  }

  boolean startsWithAny(List<String> starts) {
    for (String start : starts) {
      if (message.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  /** The match at the start of the message, if there is one. */
  @Nullable MatchResult match(Pattern pattern) {
    Matcher matcher = pattern.matcher(message);
    return matcher.lookingAt() ? matcher : null;
  }

  /** The line as a receipt or a message shows it. */
  String quoted() {
    return quote(text);
  }

  static String quote(String text) {
    String cut = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
    return PADDING.matcher(TextTable.oneLine(cut)).replaceAll(" ");
  }

  private static final class Cursor {
    private final String line;
    private final Matcher matcher;
    private int position;

    Cursor(String line) {
      this.line = line;
      this.matcher = NAME.matcher(line);
    }

    boolean take(Pattern pattern) {
      boolean found = matcher.usePattern(pattern).region(position, line.length()).lookingAt();
      if (found) {
        position = matcher.end();
      }
      return found;
    }

    String group(int number) {
      return Objects.requireNonNullElse(matcher.group(number), "");
    }

    /** Progress dots have no newline of their own, so they run into the next message. */
    void skipPadding() {
      while (position < line.length()
          && !line.startsWith("./", position)
          && ". \t".indexOf(line.charAt(position)) >= 0) {
        position++;
      }
    }

    String rest() {
      return line.substring(position).stripTrailing();
    }
  }
}
