package dev.tokenband.internal.results.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;

/** The text of a file, without what its editor, shell or CI system added. */
final class SavedText {
  private static final Pattern TERMINAL_COLOUR = Pattern.compile("\\e\\[[0-9;]{0,20}[mK]");

  /** Before each line of a log that was downloaded from GitHub Actions or Jenkins. */
  private static final Pattern CI_TIME_STAMP =
      Pattern.compile("(?m)^\\[?\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{1,9}Z]? ");

  /** The mark of a UTF-16 part in a UTF-8 file arrives as two replacement characters. */
  private static final Pattern JOINED_MARK = Pattern.compile("(?m)\uFEFF|^\uFFFD\uFFFD");

  private SavedText() {}

  /** The text with \n line ends and no byte order marks. */
  static String of(Path file) {
    String text =
        withoutFiller(read(file)).replace("\r\n", "\n").replace('\r', '\n').replace('\u00a0', ' ');
    if (text.isBlank()) {
      throw new BadFile("it is empty. Check that the tool that writes it has finished.");
    }
    if (CI_TIME_STAMP.matcher(text).lookingAt()) {
      text = CI_TIME_STAMP.matcher(text).replaceAll("");
    }
    return text.indexOf(0x1b) < 0 ? text : TERMINAL_COLOUR.matcher(text).replaceAll("");
  }

  /**
   * Drops what is no part of the text: padding at the end, the byte order marks of files joined
   * with cat or >>, and the NULs between the letters of UTF-16 or UTF-32 that has no mark.
   */
  private static String withoutFiller(String text) {
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) == 0 || text.charAt(end - 1) == 0x1a)) {
      end--;
    }
    String unpadded = text.substring(0, end);
    if (unpadded.contains("\0\0\0\0")) {
      throw new BadFile("it is binary, or damaged. Save it as UTF-8 text.");
    }
    return JOINED_MARK.matcher(unpadded.replace("\0", "")).replaceAll("");
  }

  /** Each line that is short enough to be part of a table, with its number from 1. */
  static void forEachShortLine(String text, ObjIntConsumer<String> reader) {
    int number = 0;
    for (int start = 0; start < text.length(); ) {
      int lineBreak = text.indexOf('\n', start);
      int end = lineBreak < 0 ? text.length() : lineBreak;
      number++;
      if (end > start && end - start <= FileLimits.TABLE_LINE_CHARS) {
        reader.accept(text.substring(start, end), number);
      }
      start = end + 1;
    }
  }

  private static String read(Path file) {
    if (Files.isDirectory(file)) {
      throw new BadFile("it is a folder. Name a file in it, such as receipt.json.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      requireSize(Files.size(file));
      // A pipe has no size, so the read is bounded too.
      byte[] bytes = in.readNBytes(FileLimits.BYTES + 1);
      requireSize(bytes.length);
      refuseArchive(bytes);
      return TextDecoding.text(bytes, CodingErrorAction.REPLACE);
    } catch (IOException e) {
      throw TokenbandException.cannot("read " + UserPaths.shown(file), e);
    }
  }

  private static void requireSize(long bytes) {
    if (bytes > FileLimits.BYTES) {
      throw new BadFile(
          "it is larger than the limit of "
              + FileLimits.MEBIBYTES
              + " MiB. Check the path, split the file, or save it without per-request detail.");
    }
  }

  private static void refuseArchive(byte[] bytes) {
    String magic = new String(bytes, 0, Math.min(4, bytes.length), ISO_8859_1);
    if (magic.startsWith("\u001f\u008b")) {
      throw new BadFile("it is compressed with gzip. Unpack it first.");
    }
    if (magic.equals("PK\3\4") || magic.equals("\u00d0\u00cf\u0011\u00e0")) {
      throw new BadFile("it is a workbook or a zip archive. Save the sheet as CSV, or unpack it.");
    }
  }
}
