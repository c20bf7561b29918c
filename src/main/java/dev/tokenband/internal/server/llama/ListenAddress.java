package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.launch.Ports;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import dev.tokenband.internal.support.http.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Where a launched server listens: a Unix socket behind the fence, or else a port with a key. */
final class ListenAddress {
  private static final String KEY_VARIABLE = "LLAMA_API_KEY";

  private ListenAddress() {}

  /** Why the user's flags rule out a network namespace, if they do. */
  static Optional<String> needsNetwork(Flags flags) {
    if (flags.has("--rpc")) {
      return Optional.of("--rpc in args needs the host's network");
    }
    return flags
        .value("--host")
        .filter(host -> !host.endsWith(".sock"))
        .map(host -> "--host " + host + " in args asks for a TCP port; remove it to get the fence");
  }

  /** Adds the address to the command, and a random key to the environment where one is needed. */
  static Endpoint choose(
      Flags flags, Optional<Path> fencedSocket, LlamaCommand command, Map<String, String> env) {
    String prefix = flags.value("--api-prefix").orElse("");
    String host =
        flags.value("--host").or(() -> fencedSocket.map(Path::toString)).orElse(Ports.LOOPBACK);
    command.offer("--host", host);
    Optional<String> usersKey = usersKey(flags);
    if (host.endsWith(".sock")) {
      return new Endpoint(address("localhost", -1, prefix), Path.of(host), usersKey.orElse(""));
    }
    String reachedAt = Set.of("0.0.0.0", "::").contains(host) ? Ports.LOOPBACK : host;
    int port = Ports.free(reachedAt, flags.positive("--port").orElse(0));
    command.offer("--port", port);
    String key = usersKey.orElseGet(() -> UUID.randomUUID().toString());
    if (usersKey.isEmpty()) {
      // Other users can read a command line, but not an environment.
      if (flags.table().find("--api-key").filter(flag -> !flag.variable().isEmpty()).isPresent()) {
        env.put(KEY_VARIABLE, key);
      } else {
        command.offer("--api-key", key);
      }
    }
    return new Endpoint(address(reachedAt, port, prefix), null, key);
  }

  private static URI address(String host, int port, String prefix) {
    try {
      return new URI("http", null, host, port, prefix, null, null);
    } catch (URISyntaxException e) {
      throw new TokenbandException(
          "--host and --api-prefix give no usable address: "
              + e.getMessage()
              + ". Correct or remove them.",
          e);
    }
  }

  private static Optional<String> usersKey(Flags flags) {
    return flags
        .value("--api-key")
        .map(keys -> keys.split(",", -1)[0])
        .or(() -> flags.value("--api-key-file").flatMap(ListenAddress::firstLine));
  }

  private static Optional<String> firstLine(String file) {
    try {
      return Files.readAllLines(UserPaths.of("--api-key-file", file)).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .findFirst();
    } catch (IOException e) {
      throw TokenbandException.cannot("read the --api-key-file " + file, e);
    }
  }
}
