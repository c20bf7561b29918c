package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.hc.core5.http.HttpException;
import org.jspecify.annotations.Nullable;

/**
 * Requests to one server, each on a connection of its own. Thread-safe. An interrupt ends any call
 * at once. Nothing is retried, no redirect is followed, and no message holds the key.
 */
public final class Http {
  private static final int MAX_REPLY_MIB = 64;

  private final Endpoint endpoint;
  private final Secrets secrets;

  public Http(Endpoint endpoint) {
    if (endpoint.apiKey().chars().anyMatch(c -> c < ' ' || c > '~')) {
      throw new TokenbandException(
          "The API key holds a line break or another character that a header cannot carry. Set it"
              + " to the bare key.");
    }
    this.endpoint = endpoint;
    this.secrets = Secrets.NONE.and(endpoint.apiKey());
  }

  /**
   * The reply, whatever its status.
   *
   * @throws UnreachableException if nothing answers
   */
  public Reply get(String path, Duration limit) {
    return fetch(path, null, limit);
  }

  /** As {@link #get}, with a JSON body. */
  public Reply post(String path, JsonNode body, Duration limit) {
    return fetch(path, body, limit);
  }

  /**
   * Posts the body and passes on each server-sent event, up to {@code [DONE]} or the reply's end.
   * An event that reports an error is thrown instead.
   *
   * @param silenceLimit the longest wait for the next event, asked for anew after each
   * @return the {@link System#nanoTime} just before the request was written
   */
  public long stream(
      String path, JsonNode body, Supplier<Duration> silenceLimit, EventListener listener) {
    return call(
        path,
        body,
        silenceLimit.get(),
        (connection, exchange, faults) -> {
          if (!exchange.isEventStream()) {
            throw faults.notStreamed(reply(exchange, faults).json().toString());
          }
          new EventStream(connection, silenceLimit, listener, faults).read(exchange.body());
          return exchange.sentNanos();
        });
  }

  private Reply fetch(String path, @Nullable JsonNode body, Duration limit) {
    return call(path, body, limit, (connection, exchange, faults) -> reply(exchange, faults));
  }

  private static Reply reply(Exchange exchange, HttpErrors faults) throws IOException {
    byte[] bytes = exchange.body().readNBytes((MAX_REPLY_MIB << 20) + 1);
    if (bytes.length > MAX_REPLY_MIB << 20) {
      throw faults.tooLong(MAX_REPLY_MIB);
    }
    return new Reply(
        exchange.status(), exchange.header("Location"), new String(bytes, UTF_8), faults);
  }

  private <T> T call(String path, @Nullable JsonNode body, Duration limit, ReplyReader<T> reader) {

    Secrets sent = body == null ? secrets : secrets.and(Secrets.inFields(body));
    HttpErrors faults = new HttpErrors(endpoint, path, sent);
    byte[] request = Exchange.request(endpoint, path, body);
    long started = System.nanoTime();
    try (Connection connection = new Connection()) {
      try {
        connection.open(endpoint, limit);
      } catch (IOException e) {
        throw unlessInterrupted(faults.notConnected(e, connection.exceededLimit()));
      }
      connection.allow(limit, started);
      Exchange exchange = null;
      try {
        exchange = Exchange.start(connection, request);
        return reader.read(connection, exchange, faults);
      } catch (IOException | HttpException e) {
        TokenbandException broken = exchange == null ? faults.noReply(e) : faults.cut();
        throw unlessInterrupted(connection.exceededLimit().map(faults::stalled).orElse(broken));
      } catch (ErrorEventException e) {
        throw faults.reported(String.valueOf(e.getMessage()));
      } catch (TokenbandException e) {
        // A listener's failure may quote the server.
        throw sent.mask(e);
      }
    }
  }

  private static TokenbandException unlessInterrupted(TokenbandException failure) {
    return Thread.currentThread().isInterrupted()
        ? TokenbandException.interrupted("the server's reply", new InterruptedException())
        : failure;
  }

  @FunctionalInterface
  private interface ReplyReader<T> {
    T read(Connection connection, Exchange exchange, HttpErrors faults) throws IOException;
  }

  /** A whole reply. */
  public static final class Reply {
    private final int status;
    private final String location;
    private final String text;
    private final HttpErrors faults;

    private Reply(int status, String location, String text, HttpErrors faults) {
      this.status = status;
      this.location = location;
      this.text = text;
      this.faults = faults;
    }

    public int status() {
      return status;
    }

    /** The body, with the key masked. */
    public String text() {
      return faults.mask(text);
    }

    /**
     * The body of a successful reply.
     *
     * @throws TokenbandException for any other status, a body that is not JSON, or an error object
     */
    public JsonNode json() {
      if (status / 100 != 2) {
        throw faults.status(status, location, text);
      }
      JsonNode json;
      try {
        json = Json.parse(text);
      } catch (IOException e) {
        throw faults.notJson(text);
      }
      if (!json.isContainerNode()) {
        throw faults.notJson(text);
      }
      if (HttpErrors.isError(json)) {
        throw faults.reported(text);
      }
      return json;
    }
  }
}
