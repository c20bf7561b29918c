package dev.tokenband.internal.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Streams the lines of a log in bounded memory, whatever its encoding and line ends. */
final class LogFile {
  static final int MAX_MEBIBYTES = 128;
  static final long MAX_BYTES = (long) MAX_MEBIBYTES << 20;

  /** The rest of a longer line is dropped: it is a prompt or a template, never a proof. */
  static final int MAX_LINE_CHARS = 65_536;

  private LogFile() {}

  static void read(Path log, Consumer<LogLine> lines) {
    if (Files.isDirectory(log)) {
      throw refusal(log, "it is a folder. Name the log in it, such as server.log.");
    }
    try (InputStream in = new BufferedInputStream(Files.newInputStream(log))) {
      if (Files.size(log) > MAX_BYTES || !split(textOf(log, in), lines)) {
        throw refusal(
            log,
            "it is larger than the limit of %s MiB. Lower the server's verbosity, or keep only the start-up, as with head -n 5000."
                .formatted(MAX_MEBIBYTES));
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("read " + UserPaths.shown(log), e);
    }
  }

  /** The lines in the last {@code bytes} of a log of any size. The first may lack its start. */
  static void readEnd(Path log, int bytes, Consumer<LogLine> lines) throws IOException {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - bytes));
      split(new StringReader(new String(in.readNBytes(bytes), UTF_8)), lines);
    }
  }

  private static Reader textOf(Path log, InputStream in) throws IOException {
    byte[] start = new byte[4];
    in.mark(start.length);
    int length = in.readNBytes(start, 0, start.length);
    in.reset();
    String magic = new String(start, 0, length, StandardCharsets.ISO_8859_1);
    if (magic.equals("GGUF")) {
      throw refusal(log, "it is a model. Name the file that holds the server's output.");
    }
    if (magic.startsWith("\u001f\u008b") || magic.equals("PK\3\4")) {
      throw refusal(log, "it is compressed. Unpack it first.");
    }
    return TextDecoding.reader(in, CodingErrorAction.REPLACE);
  }

  /** Returns false past the size limit, which a pipe shows only as it is read. */
  private static boolean split(Reader reader, Consumer<LogLine> lines) throws IOException {
    char[] chunk = new char[8192];
    char[] line = new char[MAX_LINE_CHARS];
    int length = 0;
    long total = 0;
    for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
      total += count;
      if (total > MAX_BYTES) {
        return false;
      }
      for (int i = 0; i < count; i++) {
        char c = chunk[i];
        if (c == '\n' || c == '\r') {
          if (length > 0) {
            LogUnwrapper.unwrap(new String(line, 0, length), lines);
          }
          length = 0;
        } else if (length < line.length && isText(c, length)) {
          line[length++] = c;
        }
      }
    }
    LogUnwrapper.unwrap(new String(line, 0, length), lines);
    return true;
  }

  /**
   * The lines that matter are ASCII, so dropping NULs also reads UTF-16 that was appended to UTF-8
   * or has no byte order mark. An appended part's mark arrives as U+FFFD at the start of a line.
   */
  private static boolean isText(char c, int column) {
    return c != 0 && c != '\uFEFF' && (c != '\uFFFD' || column > 0);
  }

  private static TokenbandException refusal(Path log, String why) {
    return new TokenbandException("Cannot read " + UserPaths.shown(log) + " as a log: " + why);
  }
}
