package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;

/** A fault in a file's content: the place, the cause and the fix. {@link #in} adds the path. */
final class BadFile extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int QUOTED_CHARS = 60;

  BadFile(String message) {
    super(message);
  }

  /** The error that users see. */
  TokenbandException in(Path file) {
    return new TokenbandException(
        "Cannot read " + UserPaths.shown(file) + ": " + getMessage(), this);
  }

  static BadFile missing(String place) {
    return new BadFile(place + " is missing or null. Restore it, or write the file again.");
  }

  static BadFile wrong(String place, JsonNode found, String expected) {
    String shown = found.isArray() ? "a list" : found.isObject() ? "an object" : found.toString();
    return new BadFile(
        "%s is %s, where %s belongs. Correct it, or write the file again."
            .formatted(place, excerpt(shown), expected));
  }

  static BadFile newerVersion(String found, String known) {
    return new BadFile(
        "its schema_version is %s, and this Tokenband reads only %s. Upgrade Tokenband."
            .formatted(excerpt(found), known));
  }

  static BadFile raggedRow(int line, int cells, int columns) {
    return new BadFile(
        ("line %s is cut off or shifted: it has %s cells, and its header %s. Restore or remove"
                + " it, and quote any cell that holds the separator.")
            .formatted(line, cells, columns));
  }

  static SourceRecord requireOne(List<SourceRecord> receipts) {
    if (receipts.size() > 1) {
      throw new BadFile("it holds " + receipts.size() + " receipts. Keep each in its own file.");
    }
    return new SourceRecord(receipts.get(0).node(), "");
  }

  static String excerpt(String text) {
    return TextTable.oneLine(
        text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text);
  }
}
