package dev.tokenband.internal.server.llama.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A stand-in on loopback for GitHub's listing of release 9222 and its redirected downloads. */
final class ReleaseSite implements AutoCloseable {
  static final Platform LINUX = new Platform("ubuntu", "x64");

  /** Each request's path, followed by its Authorization header if it had one. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  volatile int listingStatus = 200;
  volatile Runnable beforeDownload = () -> {};

  private final HttpServer server;
  private final ObjectNode listing = Json.object();
  private final ArrayNode assets = listing.putArray("assets");
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();

  ReleaseSite() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  static GitHubReleases source(URI tags) {
    return new GitHubReleases(tags, LINUX, "", Duration.ofSeconds(60));
  }

  URI tags() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/tags/");
  }

  /** Returns the asset's entry in the listing, for a test to spoil. */
  ObjectNode offer(String name, byte[] content) {
    files.put("/storage/" + name, content);
    return assets
        .addObject()
        .put("name", name)
        .put("size", content.length)
        .put("digest", "sha256:" + Hashes.sha256(content))
        .put("browser_download_url", tags().resolve("/download/" + name).toString());
  }

  long downloads() {
    return requests.stream().filter(path -> path.startsWith("/storage/")).count();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    requests.add(authorization == null ? path : path + " " + authorization);
    try (exchange) {
      if (path.equals("/tags/b9222") || path.equals("/tags/v0.9.0")) {
        send(exchange, listingStatus, Json.line(listing).getBytes(UTF_8));
      } else if (path.startsWith("/download/")) {
        exchange.getResponseHeaders().set("Location", path.replace("/download/", "/storage/"));
        exchange.sendResponseHeaders(302, -1);
      } else if (files.containsKey(path)) {
        beforeDownload.run();
        send(exchange, 200, files.get(path));
      } else {
        exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
