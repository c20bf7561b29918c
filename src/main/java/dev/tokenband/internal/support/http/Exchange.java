package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.BasicHttpTransportMetrics;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestWriter;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParser;
import org.apache.hc.core5.http.impl.io.IdentityInputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.io.SessionOutputBuffer;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply, in HTTP/1.1 framing.
 *
 * @param body needs no closing: that would drain it, and the connection ends with the call
 */
record Exchange(long sentNanos, ClassicHttpResponse head, InputStream body) {
  private static final int BUFFER_BYTES = 32 * 1024;
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(64 * 1024).setMaxHeaderCount(200).build();

  /** The whole request, so that it takes one write; a POST when there is a body. */
  static byte[] request(Endpoint endpoint, String path, @Nullable JsonNode json) {
    URI base = endpoint.base();
    ClassicHttpRequest request = new BasicClassicHttpRequest(json == null ? "GET" : "POST", "/");
    request.setPath(Objects.requireNonNullElse(base.getRawPath(), "") + path);
    request.addHeader("Host", base.getHost() + (base.getPort() < 0 ? "" : ":" + base.getPort()));
    request.addHeader("User-Agent", "tokenband");
    request.addHeader("Accept", "application/json, text/event-stream");
    // A compressing gateway would hold events back.
    request.addHeader("Accept-Encoding", "identity");
    request.addHeader("Connection", "close");
    if (!endpoint.apiKey().isEmpty()) {
      request.addHeader("Authorization", "Bearer " + endpoint.apiKey());
    }
    try {
      byte[] content = json == null ? new byte[0] : Json.line(json).getBytes(UTF_8);
      if (json != null) {
        request.addHeader("Content-Type", "application/json");
        request.addHeader("Content-Length", content.length);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(content.length + 512);
      SessionOutputBuffer buffer = new SessionOutputBufferImpl(512);
      new DefaultHttpRequestWriter().write(request, buffer, bytes);
      buffer.flush(bytes);
      bytes.write(content);
      return bytes.toByteArray();
    } catch (IOException | HttpException e) {
      throw new IllegalStateException("Cannot encode the request for " + path, e);
    }
  }

  /** Writes the request and reads the reply's head. */
  static Exchange start(Connection connection, byte[] request) throws IOException, HttpException {
    SessionInputBuffer buffer =
        new SessionInputBufferImpl(
            new BasicHttpTransportMetrics(),
            BUFFER_BYTES,
            Integer.MAX_VALUE,
            LIMITS.getMaxLineLength(),
            null);
    DefaultHttpResponseParser parser = new DefaultHttpResponseParser(LIMITS);
    long sentNanos = System.nanoTime();
    try {
      connection.output().write(request);
    } catch (IOException e) {
      // A server may refuse a long request before its end. Its reply says why; without one, the
      // read below fails too.
    }

    ClassicHttpResponse head;
    do {
      head = parser.parse(buffer, connection.input());
      if (head == null) {
        throw new NoHttpResponseException("the connection was closed without a reply");
      }
    } while (head.getCode() < 200);
    return new Exchange(sentNanos, head, body(head, buffer, connection.input()));
  }

  private static InputStream body(
      ClassicHttpResponse head, SessionInputBuffer buffer, InputStream input) throws HttpException {
    long length = DefaultContentLengthStrategy.INSTANCE.determineLength(head);
    if (length == ContentLengthStrategy.CHUNKED) {
      return new ChunkedInputStream(buffer, input, LIMITS);
    }
    return length >= 0
        ? new ContentLengthInputStream(buffer, input, length)
        : new IdentityInputStream(buffer, input);
  }

  int status() {
    return head.getCode();
  }

  /** Empty when the reply has no such header. */
  String header(String name) {
    Header header = head.getFirstHeader(name);
    return header == null ? "" : header.getValue();
  }

  boolean isEventStream() {
    String type = header("Content-Type").toLowerCase(Locale.ROOT);
    return status() == 200 && (type.isEmpty() || type.startsWith("text/event-stream"));
  }
}
