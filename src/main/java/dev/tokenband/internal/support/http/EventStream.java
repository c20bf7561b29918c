package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Supplier;

/** Reads one streamed reply to its end, and keeps its deadline current. */
final class EventStream {
  private static final byte[] DONE = "[DONE]".getBytes(UTF_8);
  private static final byte[] ERROR_KEY = "{\"error\"".getBytes(UTF_8);

  private final Connection connection;
  private final Supplier<Duration> silenceLimit;
  private final EventListener listener;
  private final HttpErrors faults;
  private boolean anyEvent;
  private boolean done;

  EventStream(
      Connection connection,
      Supplier<Duration> silenceLimit,
      EventListener listener,
      HttpErrors faults) {
    this.connection = connection;
    this.silenceLimit = silenceLimit;
    this.listener = listener;
    this.faults = faults;
  }

  void read(InputStream body) throws IOException {
    EventParser parser = new EventParser(this::pass);
    byte[] bytes = new byte[8192];
    while (!done) {
      int count = body.read(bytes);
      if (count < 0) {
        if (!parser.finish()) {
          throw faults.cut();
        }
        break;
      }
      parser.feed(bytes, count);
    }
    if (!anyEvent) {
      throw faults.notStreamed("");
    }
  }

  private void pass(byte[] data, int length, boolean isError) {
    if (done) {
      return;
    }
    if (isError || (startsWith(data, length, ERROR_KEY) && holdsError(data, length))) {
      throw faults.reported(new String(data, 0, length, UTF_8));
    }
    long arrival = connection.lastReadNanos();
    listener.event(arrival, data, 0, length);
    connection.allow(silenceLimit.get(), arrival);
    anyEvent = true;
    done = length == DONE.length && startsWith(data, length, DONE);
  }

  private static boolean holdsError(byte[] data, int length) {
    try {
      return HttpErrors.isError(Json.parse(data, 0, length));
    } catch (IOException e) {
      return true;
    }
  }

  private static boolean startsWith(byte[] data, int length, byte[] prefix) {
    return length >= prefix.length
        && Arrays.equals(data, 0, prefix.length, prefix, 0, prefix.length);
  }
}
