package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Loopback;
import dev.tokenband.testing.SelfSigned;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class TlsTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static SSLContext selfSigned;

  private SSLContext original;

  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws GeneralSecurityException, IOException {
    selfSigned = SelfSigned.context(folder);
  }

  @BeforeEach
  void rememberTrust() throws GeneralSecurityException {
    original = SSLContext.getDefault();
  }

  @AfterEach
  void restoreTrust() {
    SSLContext.setDefault(original);
  }

  private static Loopback serve(Loopback.Handler handler) {
    return new Loopback(selfSigned.getServerSocketFactory(), handler);
  }

  private static Http client(String host, Loopback server) {
    return new Http(new Endpoint(URI.create("https://" + host + ":" + server.port()), null, "key"));
  }

  @Test
  void streamsFromATrustedServerUntilInterrupted() {
    SSLContext.setDefault(selfSigned);
    List<String> events = new ArrayList<>();
    EventListener listener =
        (nanos, data, offset, length) -> {
          events.add(new String(data, offset, length, UTF_8));
          Thread.currentThread().interrupt();
        };
    try (Loopback server =
        serve(
            call -> {
              call.beginStream();
              call.event(call.header("Authorization"));
              call.hang();
            })) {
      assertThatThrownBy(
              () -> client("127.0.0.1", server).stream("/", Json.object(), () -> LONG, listener))
          .hasMessageStartingWith("Interrupted");
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(events).containsExactly("Bearer key");
  }

  @Test
  void anUnknownIssuerOrAnotherHostNameNeverGetsTheKey() {
    try (Loopback server = serve(call -> call.reply(200, "{}"))) {
      assertThatThrownBy(() -> client("127.0.0.1", server).get("/", LONG))
          .hasMessageContainingAll("TLS with https://127.0.0.1", "PKIX", "trustStore");

      SSLContext.setDefault(selfSigned);
      assertThatThrownBy(() -> client("localhost", server).get("/", LONG))
          .hasMessageContaining("No name matching localhost");
      assertThat(server.requests()).isZero();
    }
  }
}
