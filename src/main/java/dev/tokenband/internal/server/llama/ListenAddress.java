package dev.tokenband.internal.server.llama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.server.launch.Ports;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import dev.tokenband.internal.support.http.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Where a launched server listens: a Unix socket behind the fence, or else a port with a key. */
final class ListenAddress {

  private static final int MOST_KEY_FILE_BYTES = 1 << 20;

  private ListenAddress() {}

  /** Why the build or the user's flags rule out a network namespace, if they do. */
  static Optional<String> needsNetwork(Flags flags) {
    if (flags.table().isIkFork()) {
      return Optional.of("ik_llama.cpp cannot listen on a Unix socket");
    }
    if (flags.has("--rpc")) {
      return Optional.of("--rpc in args needs the host's network");
    }
    return flags
        .value("--host")
        .filter(hosts -> !hosts(hosts).allMatch(host -> host.endsWith(".sock")))
        .map(host -> "--host " + host + " in args asks for a TCP port; remove it to get the fence");
  }

  /** Adds the address to the command, and a random key to the environment where one is needed. */
  static Endpoint choose(
      Flags flags,
      Optional<Path> fencedSocket,
      String otherHost,
      LlamaCommand command,
      Map<String, String> env) {
    String prefix = flags.value("--api-prefix").orElse("");
    String hosts =
        flags.value("--host").or(() -> fencedSocket.map(Path::toString)).orElse(otherHost);
    command.offer("--host", hosts);
    String host = hosts(hosts).findFirst().orElseThrow();
    Optional<String> usersKey = usersKey(flags);
    if (host.endsWith(".sock")) {
      return new Endpoint(address("localhost", -1, prefix), Path.of(host), usersKey.orElse(""));
    }
    Require.that(
        !flags.value("--port").equals(Optional.of("0")),
        "--port 0 lets the server choose a port that Tokenband cannot know. Remove it to get a free one.");
    String reachedAt = Set.of("0.0.0.0", "::").contains(host) ? Ports.LOOPBACK : host;
    int port = Ports.free(reachedAt, flags.positive("--port").orElse(0));
    command.offer("--port", port);
    String key = usersKey.orElseGet(() -> UUID.randomUUID().toString());
    if (usersKey.isEmpty()) {
      // Other users can read a command line, but not an environment.
      String variable = flags.table().find("--api-key").map(FlagTable.Flag::variable).orElse("");
      if (!variable.isEmpty()) {
        env.put(variable, key);
      } else {
        command.offer("--api-key", key);
      }
    }
    return new Endpoint(address(reachedAt, port, prefix), null, key);
  }

  /** Newer builds listen on each address of a list. */
  private static Stream<String> hosts(String list) {
    return Arrays.stream(list.split(",", -1)).map(String::strip);
  }

  private static URI address(String host, int port, String prefix) {
    try {
      return new URI("http", null, host, port, prefix, null, null);
    } catch (URISyntaxException e) {
      throw new TokenbandException(
          "--host and --api-prefix give no usable address: %s. Correct or remove them."
              .formatted(e.getMessage()),
          e);
    }
  }

  /** Throws if the file of keys holds none that a client could send. */
  static Optional<String> usersKey(Flags flags) {
    return flags
        .value("--api-key")
        .map(keys -> keys.split(",", -1)[0])
        .or(() -> flags.value("--api-key-file").map(ListenAddress::keyIn));
  }

  /** The server takes each line's bytes as they are, so a CR or a byte order mark joins the key. */
  private static String keyIn(String file) {
    String lines;
    try (InputStream in = Files.newInputStream(UserPaths.of("--api-key-file", file))) {
      lines = new String(in.readNBytes(MOST_KEY_FILE_BYTES), ISO_8859_1);
    } catch (IOException e) {
      throw TokenbandException.cannot("read the --api-key-file " + file, e);
    }
    for (String line : lines.split(Programs.onWindows() ? "\r?\n" : "\n", -1)) {
      if (!line.startsWith("#") && line.matches("[!-~]([ -~]*[!-~])?")) {
        return line;
      }
    }
    throw new TokenbandException(
        "The --api-key-file %s holds no key that a client can send. llama-server takes a CRLF line end, a byte order mark and spaces as part of the key. Save one key a line, as ASCII with LF."
            .formatted(file));
  }
}
