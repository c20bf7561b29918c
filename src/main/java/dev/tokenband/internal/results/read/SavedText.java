package dev.tokenband.internal.results.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of a file, whichever encoding and line ends its editor or shell chose. */
final class SavedText {
  private static final Pattern TERMINAL_COLOUR = Pattern.compile("\\e\\[[0-9;]{0,20}[mK]");

  /** Before each line of a log that was downloaded from GitHub Actions or Jenkins. */
  private static final Pattern CI_TIME_STAMP =
      Pattern.compile("(?m)^\\[?\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{1,9}Z]? ");

  private SavedText() {}

  /** The text with \n line ends and no byte order marks. */
  static String of(Path file) {
    byte[] bytes = bytesOf(file);
    refuseBinary(bytes);
    String text = decode(bytes);
    // A lone NUL is no text in any encoding; editors leave them only as padding at the end.
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) == 0 || text.charAt(end - 1) == 0x1a)) {
      end--;
    }
    text = text.substring(0, end);
    if (text.indexOf(0) >= 0) {
      throw new BadFile("it is binary, or mixes encodings. Save it as UTF-8 text.");
    }
    // Files joined with cat or >> have a mark at the start of each part.
    text = text.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
    if (text.isBlank()) {
      throw new BadFile("it is empty. Check that the tool that writes it has finished.");
    }
    if (CI_TIME_STAMP.matcher(text).lookingAt()) {
      text = CI_TIME_STAMP.matcher(text).replaceAll("");
    }
    return text.indexOf(0x1b) < 0 ? text : TERMINAL_COLOUR.matcher(text).replaceAll("");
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

  private static byte[] bytesOf(Path file) {
    if (Files.isDirectory(file)) {
      throw new BadFile("it is a folder. Name a file in it, such as receipt.json.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      requireSize(Files.size(file));
      // A pipe has no size, so the read is bounded too.
      byte[] bytes = in.readNBytes(FileLimits.BYTES + 1);
      requireSize(bytes.length);
      return bytes;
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

  private static void refuseBinary(byte[] bytes) {
    String magic = new String(bytes, 0, Math.min(4, bytes.length), ISO_8859_1);
    if (magic.startsWith("\u001f\u008b")) {
      throw new BadFile("it is compressed with gzip. Unpack it first.");
    }
    if (magic.equals("PK\3\4") || magic.equals("\u00d0\u00cf\u0011\u00e0")) {
      throw new BadFile("it is a workbook or a zip archive. Save the sheet as CSV, or unpack it.");
    }
  }

  private static String decode(byte[] bytes) {
    Charset wide = wideCharset(bytes);
    if (wide != null) {
      return new String(bytes, wide);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      int mark = bytes.length >= 3 && bytes[0] == (byte) 0xef && bytes[1] == (byte) 0xbb ? 3 : 0;
      return new String(bytes, mark, bytes.length - mark, Charset.forName("windows-1252"));
    }
  }

  /** UTF-16 or UTF-32, told by the mark or by the zero bytes of the first ASCII letters. */
  private static @Nullable Charset wideCharset(byte[] bytes) {
    if (bytes.length < 4) {
      return null;
    }
    int first = (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    if (first == 0) {
      return Charset.forName("UTF-32BE");
    }
    if (first == 0xfffe || bytes[1] == 0) {
      return bytes[2] == 0 && bytes[3] == 0 ? Charset.forName("UTF-32LE") : UTF_16LE;
    }
    return first == 0xfeff || bytes[0] == 0 ? UTF_16BE : null;
  }
}
