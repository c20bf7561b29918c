package dev.tokenband.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Turns the bytes of a user's file into text: UTF-8, unless a byte order mark says otherwise. */
public final class TextDecoding {
  private TextDecoding() {}

  /** The text without its mark. {@code onBadBytes} is REPORT to throw, or REPLACE for U+FFFD. */
  public static Reader reader(InputStream in, CodingErrorAction onBadBytes) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : UTF_8;
    return new InputStreamReader(marked, charset.newDecoder().onMalformedInput(onBadBytes));
  }

  public static String text(byte[] bytes, CodingErrorAction onBadBytes) throws IOException {
    return IOUtils.toString(reader(new ByteArrayInputStream(bytes), onBadBytes));
  }
}
