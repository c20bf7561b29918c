package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.TokenbandException;
import java.util.Arrays;

/** Splits the bytes of a server-sent event stream into events, wherever the reads cut them. */
final class EventParser {
  /** llama-server's last event echoes the prompt, so this allows for millions of tokens. */
  static final int MAX_EVENT_MIB = 16;

  private static final int MAX_EVENT_BYTES = MAX_EVENT_MIB << 20;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final byte[] DATA = "data:".getBytes(UTF_8);
  private static final byte[] ERROR = "error:".getBytes(UTF_8);
  private static final byte[] EVENT = "event:".getBytes(UTF_8);

  /** Takes one event's data, which is valid until it returns. */
  @FunctionalInterface
  interface Sink {
    void accept(byte[] data, int length, boolean isError);
  }

  private final Sink sink;
  // The event's data lines so far, each closed by a line feed, then the unfinished line.
  private byte[] buffer = new byte[1024];
  private int lineStart;
  private int end;
  private boolean isError;
  private boolean afterCarriageReturn;
  private boolean firstLine = true;

  EventParser(Sink sink) {
    this.sink = sink;
  }

  void feed(byte[] bytes, int length) {
    int from = 0;
    while (from < length) {
      if (afterCarriageReturn && bytes[from] == '\n') {
        from++;
      }
      afterCarriageReturn = false;
      int to = from;
      while (to < length && bytes[to] != '\n' && bytes[to] != '\r') {
        to++;
      }
      append(bytes, from, to - from);
      if (to < length) {
        afterCarriageReturn = bytes[to] == '\r';
        endLine();
      }
      from = to + 1;
    }
  }

  /** Passes on a last event that lacks its empty line; false if the stream ends inside a line. */
  boolean finish() {
    if (end > lineStart) {
      return false;
    }
    endEvent();
    return true;
  }

  private void append(byte[] bytes, int offset, int length) {
    if (length > MAX_EVENT_BYTES - end) {
      throw new TokenbandException(
          "The server sent a stream event of more than "
              + MAX_EVENT_MIB
              + " MiB, which no completion needs. Check that the URL names an LLM server.");
    }
    if (end + length >= buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * (end + length), MAX_EVENT_BYTES + 1));
    }
    System.arraycopy(bytes, offset, buffer, end, length);
    end += length;
  }

  private void endLine() {
    int start = lineStart;
    if (firstLine && startsWith(start, BYTE_ORDER_MARK)) {
      start += BYTE_ORDER_MARK.length;
    }
    firstLine = false;
    if (start == end) {
      endEvent();
    } else if (startsWith(start, DATA)) {
      keepValue(start + DATA.length);
    } else if (startsWith(start, ERROR)) {
      // Not in the standard: llama-server used this field for errors in 2025.
      isError = true;
      keepValue(start + ERROR.length);
    } else if (startsWith(start, EVENT)) {
      int name = start + EVENT.length;
      isError |= new String(buffer, name, end - name, UTF_8).strip().equals("error");
    }
    end = lineStart;
  }

  private void keepValue(int afterColon) {
    int from = afterColon < end && buffer[afterColon] == ' ' ? afterColon + 1 : afterColon;
    System.arraycopy(buffer, from, buffer, lineStart, end - from);
    lineStart += end - from;
    buffer[lineStart++] = '\n';
  }

  /** An event without data is a ping. */
  private void endEvent() {
    int length = Math.max(0, lineStart - 1);
    boolean error = isError;
    lineStart = 0;
    end = 0;
    isError = false;
    if (length > 0 || error) {
      sink.accept(buffer, length, error);
    }
  }

  private boolean startsWith(int start, byte[] prefix) {
    int stop = start + prefix.length;
    return stop <= end && Arrays.equals(buffer, start, stop, prefix, 0, prefix.length);
  }
}
