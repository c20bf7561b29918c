package dev.tokenband.internal.measure.requestfile;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** Streams a request file of any layout. Only one row is in memory at a time. */
public final class RowReader implements AutoCloseable {
  static final String LAYOUTS =
      "Give OpenAI chat or batch JSON Lines, vLLM's custom form, ShareGPT, AIPerf's turns, or a"
          + " Mooncake, Azure or BurstGPT trace.";
  private static final int MOST_ROW_CHARACTERS = 8 << 20;
  private static final int OPENING_CHARACTERS = 4096;

  private final Path file;
  private final double scale;
  private final Departures departures = new Departures();
  private final InputStream bytes;
  private @Nullable RowSource source;
  private long rowCharacters;
  private @Nullable Duration firstTime;
  private Duration latest = Duration.ZERO;

  /** {@code scale} multiplies a trace's lengths. */
  RowReader(Path file, double scale) {
    this.file = file;
    this.scale = scale;
    try {
      bytes = Files.newInputStream(file);
    } catch (IOException e) {
      throw TokenbandException.cannot("read the request file " + UserPaths.shown(file), e);
    }
  }

  /** Empty at the end. Its time counts from the first row's, and never goes back. */
  public Optional<Row> next() {
    try {
      source = source == null ? open() : source;
      Optional<Row> row = source.next();
      rowCharacters = 0;
      return row.map(this::normalized);
    } catch (BadRow e) {
      throw new TokenbandException(
          place(source == null ? 1 : source.line()) + " " + e.getMessage());
    } catch (CharacterCodingException e) {
      throw new TokenbandException(
          UserPaths.shown(file) + " is not text in UTF-8. Unpack it, or save it as UTF-8.", e);
    } catch (IOException e) {
      throw TokenbandException.cannot("read the request file " + UserPaths.shown(file), e);
    }
  }

  private RowSource open() throws IOException {
    Reader text = new BufferedReader(limited(TextDecoding.reader(bytes, CodingErrorAction.REPORT)));
    char[] first = new char[OPENING_CHARACTERS];
    text.mark(first.length);
    String opening = new String(first, 0, IOUtils.read(text, first)).strip();
    text.reset();
    return opening.isEmpty() || opening.startsWith("{") || opening.startsWith("[")
        ? new JsonRows(text, departures)
        : new CsvRows(text, opening, departures);
  }

  /** A quote that is never closed would otherwise take the whole file into memory. */
  private Reader limited(Reader text) {
    return new ProxyReader(text) {
      @Override
      protected void afterRead(int characters) {
        rowCharacters += Math.max(0, characters);
        BadRow.unless(
            rowCharacters <= MOST_ROW_CHARACTERS,
            "begins a row of more than 8 million characters. Check its quotes and brackets, or shorten it.");
      }
    };
  }

  private Row normalized(Row row) {
    Duration time = row.time();
    if (time != null) {
      firstTime = requireNonNullElse(firstTime, time);
      if (time.minus(firstTime).compareTo(latest) < 0) {
        departures.add(Departures.Kind.EARLY, row.line());
      } else {
        latest = time.minus(firstTime);
      }
    }
    Row.Lengths lengths = row.lengths();
    return new Row(
        row.line(),
        time == null ? null : latest,
        row.turns(),
        lengths == null ? null : lengths.scaled(scale));
  }

  /** Such as "Line 7 of chats.jsonl". */
  public String place(long line) {
    return "Line " + line + " of " + UserPaths.shown(file);
  }

  /** Of the rows so far. */
  List<String> departures() {
    return departures.inWords(UserPaths.shown(file));
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(bytes);
  }
}
