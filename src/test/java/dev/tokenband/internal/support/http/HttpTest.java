package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.Loopback;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class HttpTest {
  private static final String KEY = "sk-very/secret";
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(200);

  private final List<String> events = new ArrayList<>();
  private final List<Long> stamps = new ArrayList<>();
  private Loopback server;

  private Http serve(Loopback.Handler handler) {
    server = new Loopback(handler);
    return new Http(new Endpoint(URI.create(server.url() + "/team"), null, KEY));
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.close();
    }
  }

  private long stream(Http http) {
    return http.stream("/v1/completions", Json.object(), () -> LONG, this::hear);
  }

  private void hear(long nanos, byte[] data, int offset, int length) {
    stamps.add(nanos);
    events.add(new String(data, offset, length, UTF_8));
  }

  @Test
  void postsJsonWithTheKeyBelowThePathPrefix() {
    Http http =
        serve(
            call ->
                call.reply(
                    200,
                    Json.line(List.of(call.path(), call.header("Authorization"), call.json()))));

    Http.Reply reply = http.post("/tokenize", Json.object().put("content", "語"), LONG);

    assertThat(reply.json().toString())
        .isEqualTo("[\"/team/tokenize\",\"Bearer " + KEY + "\",{\"content\":\"語\"}]");
    assertThat(reply.text()).contains("Bearer ***");
  }

  @Test
  void speaksOverAUnixSocket(@TempDir Path folder) throws Exception {
    Path socket = folder.resolve("s");
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      listener.bind(UnixDomainSocketAddress.of(socket));
      Http http = new Http(new Endpoint(URI.create("http://localhost"), socket, ""));
      FutureTask<JsonNode> reply = new FutureTask<>(() -> http.get("/health", LONG).json());
      new Thread(reply).start();
      try (SocketChannel peer = listener.accept()) {
        new Loopback.Call(Channels.newInputStream(peer), Channels.newOutputStream(peer))
            .reply(200, "{\"status\":\"ok\"}");
      }
      assertThat(reply.get().path("status").asText()).isEqualTo("ok");

      assertThatThrownBy(() -> http.get("/health", SHORT)).hasMessageContaining("0.2 s");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | {"error":{"message":"bad key sk-very/secret"}} | 401 (bad key ***). It refused the API key
          403 | {"odd":"sk-very\\/secret"}                     | 403 ({"odd":"***"})
          404 | {"detail":"Not Found"}                         | 404 (Not Found). Check the URL
          429 | {"error":"slow down"}                          | 429 (slow down). It limits the request rate
          400 | {"object":"error","message":"too long"}        | 400 (too long)
          500 | out of memory                                  | 500 (out of memory). See the server's log
          502 | <html>Bad Gateway</html>                       | 502 with an HTML page. The server is loading
          200 | <!doctype html><p>Sign in                      | an HTML page instead of JSON
          200 | Ollama is running                              | sent no JSON (Ollama is running)
          200 | {"error":{"message":"no slot"}}                | an error under status 200 (no slot)
          """)
  void namesEachFailureOnceWithoutTheKey(int status, String body, String cause) {
    Http http = serve(call -> call.reply(status, body));

    assertThatThrownBy(() -> http.get("/v1/models", LONG).json()).hasMessageContaining(cause);
    assertThatThrownBy(() -> stream(http)).hasMessageContaining(cause);
    assertThat(server.requests()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sk-very/secret is not HTTP\r\n\r\n",
        "HTTP/1.1 200 OK\r\nsk-very/secret\r\n\r\n",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nsk-very/secret\r\n",
        "HTTP/1.1 302 Found\r\nLocation: /login?key=sk-very/secret\r\n\r\n",
        "HTTP/1.1 200 OK\r\n\r\nerror: {\"message\":\"sk-very/secret\"}\n\n",
        "HTTP/1.1 200 OK\r\n\r\ndata: sk-very/secret\n\n"
      })
  void anEchoedKeyReachesNoStackTrace(String answer) {
    Http http = serve(call -> call.raw(answer));
    EventListener quoting =
        (nanos, data, offset, length) -> {
          throw new TokenbandException("Odd event " + new String(data, offset, length, UTF_8));
        };

    assertThatThrownBy(() -> http.stream("/", Json.object(), () -> LONG, quoting))
        .isInstanceOf(TokenbandException.class)
        .satisfies(
            failure -> {
              StringWriter trace = new StringWriter();
              failure.printStackTrace(new PrintWriter(trace));
              assertThat(trace.toString()).doesNotContain("secret");
            });
  }

  @Test
  void aKeyThatWouldBreakTheHeaderIsRefused() {
    Endpoint endpoint = new Endpoint(URI.create("http://localhost"), null, "abc\r\nX: y");

    assertThatThrownBy(() -> new Http(endpoint)).hasMessageContaining("line break");
  }

  @Test
  void aRedirectIsNamedAndItsTargetHearsNothing() {
    try (Loopback other = new Loopback(call -> call.reply(200, "{}"))) {
      Http http =
          serve(call -> call.raw("HTTP/1.1 307 Moved\r\nLocation: " + other.url() + "\r\n\r\n"));

      assertThatThrownBy(() -> stream(http)).hasMessageContaining("a redirect to " + other.url());
      assertThat(other.requests()).isZero();
    }
  }

  @Test
  void aRefusedOrDroppedConnectionIsUnreachable() throws IOException {
    Http dropping = serve(call -> {});
    assertThatThrownBy(() -> dropping.get("/", LONG))
        .isInstanceOf(UnreachableException.class)
        .hasMessageContaining("closed the connection without a reply");

    try (java.net.Socket deaf = new java.net.Socket()) {
      deaf.bind(new java.net.InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      URI url = URI.create("http://127.0.0.1:" + deaf.getLocalPort());
      assertThatThrownBy(() -> new Http(new Endpoint(url, null, "")).get("/", LONG))
          .isInstanceOf(UnreachableException.class)
          .hasMessageStartingWith("Cannot connect to " + url);
    }
  }

  @Test
  void eventsOfOneReadShareAStampAndDoneEndsTheStream() {
    CountDownLatch heardFirst = new CountDownLatch(1);
    Http http =
        serve(
            call -> {
              call.beginStream();
              call.event("1");
              heardFirst.await();
              call.raw(Loopback.Call.chunk("data: 2\n\n") + Loopback.Call.chunk("data: 3\n\n"));
              call.event("[DONE]");
              call.hang();
            });

    long sent =
        http.stream(
            "/",
            Json.object(),
            () -> LONG,
            (nanos, data, offset, length) -> {
              hear(nanos, data, offset, length);
              heardFirst.countDown();
            });

    assertThat(events).containsExactly("1", "2", "3", "[DONE]");
    assertThat(stamps.get(0)).isGreaterThan(sent).isLessThan(stamps.get(1));
    assertThat(stamps.get(1)).isEqualTo(stamps.get(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5\r\nda", "8\r\ndata: {\"\r\n0\r\n\r\n"})
  void aCutStreamIsNamed(String rest) {
    Http http =
        serve(
            call -> {
              call.beginStream();
              call.event("1");
              call.raw(rest);
            });

    assertThatThrownBy(() -> stream(http)).hasMessageContaining("cut its reply short");
    assertThat(events).containsExactly("1");
  }

  @Test
  void anErrorEventIsThrown() {
    Http http =
        serve(
            call -> {
              call.beginStream();
              call.event("{\"error\":null}");
              call.event("{\"error\":{\"code\":500,\"message\":\"Failed to parse input\"}}");
            });

    assertThatThrownBy(() -> stream(http)).hasMessageContaining("200 (Failed to parse input)");
    assertThat(events).containsExactly("{\"error\":null}");
  }

  @Test
  void aWholeAnswerInPlaceOfAStreamIsNamed() {
    Http http = serve(call -> call.reply(200, "{\"choices\":[]}"));

    assertThatThrownBy(() -> stream(http)).hasMessageContaining("did not stream its answer");
  }

  @Test
  void pingsDoNotKeepAStalledStreamAlive() {
    Http http =
        serve(
            call -> {
              call.beginStream();
              call.event("1");
              while (true) {
                call.raw(Loopback.Call.chunk(":\n\n"));
                Thread.sleep(10);
              }
            });

    assertThatThrownBy(
            () ->
                http.stream("/", Json.object(), () -> events.isEmpty() ? LONG : SHORT, this::hear))
        .hasMessageContaining("stalled: nothing useful arrived for 0.2 s");
  }

  @Test
  void anEndlessReplyIsRefused() {
    byte[] block = new byte[1 << 20];
    Http http =
        serve(
            call -> {
              call.raw("HTTP/1.1 200 OK\r\n\r\n");
              while (true) {
                call.raw(block);
              }
            });

    assertThatThrownBy(() -> http.get("/", LONG)).hasMessageContaining("more than 64 MiB");
    assertThatThrownBy(() -> stream(http)).hasMessageContaining("more than 16 MiB");
  }

  @Test
  void anInterruptEndsACallAndStaysSet() {
    Thread caller = Thread.currentThread();
    Http http =
        serve(
            call -> {
              caller.interrupt();
              call.hang();
            });

    assertThatThrownBy(() -> stream(http)).hasMessageStartingWith("Interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }
}
