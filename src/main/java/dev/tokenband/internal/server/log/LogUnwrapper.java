package dev.tokenband.internal.server.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes off what terminals, journald, Docker and JSON logging put around a server's lines. */
final class LogUnwrapper {
  private static final Pattern ESCAPE = Pattern.compile("\\e\\[[0-9;?]{0,30}[A-Za-z]");
  private static final String TIME =
      "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z|[+-]\\d\\d:?\\d\\d)?";
  private static final String DATE =
      "(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]|\\p{L}{3,5}\\.? {1,2}\\d\\d? )";
  private static final Pattern COLLECTOR =
      Pattern.compile(
          // Docker Compose's service, then a time with journald's unit or Kubernetes' stream.
          "(?:[\\w.-]{1,80}[-_]\\d{1,3} {1,80}\\| |[\\w.-]{1,80} {2,80}\\| )?"
              + ("(?:(?:\\[" + DATE + TIME + "]|" + DATE + TIME + ") ")
              + "(?:[\\w.-]{1,80} [\\w.@/-]{1,80}\\[\\d{1,9}]: ?|std(?:out|err) [FP] )?)?"
              // Windows PowerShell names the program before its first line on stderr.
              + "(?:[\\w.\\\\-]{1,80}\\.exe : )?");

  /** Where llama.cpp, its builds of 2023, Docker and journald keep the text in a JSON line. */
  private static final List<String> TEXT_KEYS = List.of("msg", "message", "log", "MESSAGE");

  private LogUnwrapper() {}

  /** Passes on the server's own lines: one JSON line can hold several. */
  static void unwrap(String raw, Consumer<LogLine> lines) {
    // A log that was copied from a web page may have no-break spaces.
    String line =
        (raw.indexOf(0x1b) < 0 ? raw : ESCAPE.matcher(raw).replaceAll("")).replace('\u00a0', ' ');
    Matcher collector = COLLECTOR.matcher(line);
    line = collector.lookingAt() ? line.substring(collector.end()) : line;
    if (!line.startsWith("{\"") || !unwrapJson(line, lines)) {
      LogLine parsed = LogLine.parse(line);
      if (!parsed.text().isEmpty()) {
        lines.accept(parsed);
      }
    }
  }

  private static boolean unwrapJson(String line, Consumer<LogLine> lines) {
    JsonNode entry;
    try {
      entry = Json.parse(line);
    } catch (JsonProcessingException notJson) {
      return false;
    }
    for (String key : TEXT_KEYS) {
      if (entry.path(key).isTextual()) {
        String prefix = levelPrefix(entry);
        String text = entry.path(key).asText() + (entry.has("function") ? fields(entry) : "");
        for (String part : text.lines().toList()) {
          unwrap(prefix + part, lines);
          prefix = "";
        }
        return true;
      }
    }
    return false;
  }

  private static String levelPrefix(JsonNode entry) {
    return switch (entry.path("level").asText().toLowerCase(Locale.ROOT)) {
      case "debug", "verb", "verbose" -> "0.00.000.000 D ";
      case "warn", "warning" -> "0.00.000.000 W ";
      case "err", "error" -> "0.00.000.000 E ";
      case "info", "trace" -> "0.00.000.000 I ";
      default -> "";
    };
  }

  /** The fields of a structured entry, as ik_llama.cpp prints them in its text format. */
  private static String fields(JsonNode entry) {
    StringBuilder text = new StringBuilder(" |");
    for (Map.Entry<String, JsonNode> field : entry.properties()) {
      if (!TEXT_KEYS.contains(field.getKey())) {
        text.append(' ').append(field.getKey()).append('=').append(field.getValue());
      }
    }
    return text.toString();
  }
}
