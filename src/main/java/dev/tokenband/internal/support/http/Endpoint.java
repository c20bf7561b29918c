package dev.tokenband.internal.support.http;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens.
 *
 * @param base scheme, host, port and any path prefix, without a closing slash
 * @param socket the Unix socket to use in place of the host and port
 * @param apiKey empty for none
 */
public record Endpoint(URI base, @Nullable Path socket, String apiKey) {
  /** Never shows the key. */
  @Override
  public String toString() {
    return socket == null ? base.toString() : socket.toString();
  }
}
