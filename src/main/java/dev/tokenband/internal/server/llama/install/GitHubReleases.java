package dev.tokenband.internal.server.llama.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/** llama.cpp's own release archives, checked against the SHA-256 that GitHub publishes. */
final class GitHubReleases implements ReleaseSource {
  private static final URI TAGS =
      URI.create("https://api.github.com/repos/ggml-org/llama.cpp/releases/tags/");
  private static final String OTHER_WAYS =
      "install micromamba to get it from conda-forge, or set tokenband.binary.";
  private static final int MAX_LISTING_BYTES = 8 << 20;
  private static final int MAX_TAG_BYTES = 64;

  private final URI tags;
  private final Platform platform;
  private final String token;
  private final Duration patience;

  /**
   * Makes a source that lists a release at {@code tags} followed by its tag.
   *
   * @param token lifts the limit on anonymous requests; it is sent for the listing only
   * @param patience how long the other side may stay silent
   */
  GitHubReleases(URI tags, Platform platform, String token, Duration patience) {
    this.tags = tags;
    this.platform = platform;
    this.token = token.strip();
    this.patience = patience;
  }

  static GitHubReleases official(Map<String, String> environment) {
    String token = environment.getOrDefault("GITHUB_TOKEN", "");
    return new GitHubReleases(TAGS, Platform.here(), token, Duration.ofSeconds(60));
  }

  @Override
  public String name() {
    return "GitHub";
  }

  @Override
  public void install(Release wanted, Path folder, Progress progress) {
    Release release = wanted.isTag() ? buildBehind(wanted) : wanted;
    Map<String, JsonNode> assets = assetsOf(release);
    List<String> names = platform.archives(release, assets.keySet());
    if (names.isEmpty()) {
      throw new TokenbandException(
          "GitHub has no archive of llama.cpp %s for %s. Choose another release or back end, %s"
              .formatted(release, platform, OTHER_WAYS));
    }
    for (String name : names) {
      Path archive = folder.resolve(name);
      download(Objects.requireNonNull(assets.get(name)), archive, progress);
      Archives.unpack(archive, folder);
      Disk.deleteTree(archive);
    }
  }

  /** Most numbers are published, and listing them would take more requests than a search does. */
  @Override
  public IntPredicate mayOffer(Release.Backend backend) {
    return number -> true;
  }

  /** A tagged release has no archives of its own, only a file that names the build which has. */
  private Release buildBehind(Release tag) {
    JsonNode pointer = assetsOf(tag).get("nightly-tag.txt");
    String build = "";
    if (pointer != null) {
      URI address = URI.create(pointer.path("browser_download_url").asText());
      try (InputStream in = open(address, "")) {
        build = new String(in.readNBytes(MAX_TAG_BYTES), StandardCharsets.UTF_8).strip();
      } catch (IOException e) {
        throw unreachable(address, e);
      }
    }
    if (!build.matches("b[1-9]\\d{0,8}")) {
      throw new TokenbandException(
          "GitHub's llama.cpp %s names no build with archives. Give a build number, %s"
              .formatted(tag.id(), OTHER_WAYS));
    }
    return new Release(build.substring(1), tag.backend(), tag.source());
  }

  private Map<String, JsonNode> assetsOf(Release release) {
    URI listing = tags.resolve(release.isTag() ? release.id() : "b" + release.id());
    Map<String, JsonNode> assets = new HashMap<>();
    try (InputStream in = open(listing, token)) {
      for (JsonNode asset : Json.MAPPER.readTree(in.readNBytes(MAX_LISTING_BYTES)).path("assets")) {
        assets.put(asset.path("name").asText(), asset);
      }
    } catch (IOException e) {
      throw unreachable(listing, e);
    }
    return assets;
  }

  private void download(JsonNode asset, Path archive, Progress progress) {
    String name = asset.path("name").asText();
    String published = asset.path("digest").asText("").toLowerCase(Locale.ROOT);
    if (!published.matches("sha256:[0-9a-f]{64}")) {
      throw new TokenbandException(
          "GitHub publishes no SHA-256 for %s, so it cannot be checked. Choose a later release, %s"
              .formatted(name, OTHER_WAYS));
    }
    URI address = URI.create(asset.path("browser_download_url").asText());
    long size = asset.path("size").asLong();
    progress.status("Downloading " + name + " (" + Numbers.fixed(size / 1e6, 0) + " MB)");
    Disk.replace(
        archive, out -> copy(address, size, out, progress.atMostEvery(Duration.ofSeconds(5))));
    String actual = "sha256:" + Hashes.sha256(archive);
    if (!actual.equals(published)) {
      throw new TokenbandException(
          "The download of %s has %s, but GitHub publishes %s. Nothing was installed. Try again, and check any proxy on the way."
              .formatted(name, actual, published));
    }
  }

  /** Throws an IOException only where the disk is at fault. */
  private void copy(URI address, long size, OutputStream out, Progress progress)
      throws IOException {
    long start = System.nanoTime();
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = open(address, "")) {
      for (long done = 0; done < size; ) {
        int count = (int) Math.min(buffer.length, size - done);
        fill(buffer, count, in, address);
        out.write(buffer, 0, count);
        done += count;
        String left = Numbers.duration(Numbers.secondsSince(start) * (size - done) / done);
        progress.say(
            "Downloaded %s, about %s left"
                .formatted(Numbers.percent((double) done / size, 0), left));
      }
    }
  }

  private static void fill(byte[] buffer, int count, InputStream in, URI address) {
    if (Thread.currentThread().isInterrupted()) {
      throw TokenbandException.interrupted(address.toString(), new InterruptedException());
    }
    try {
      if (in.readNBytes(buffer, 0, count) < count) {
        throw new EOFException("the download ended early");
      }
    } catch (IOException e) {
      throw unreachable(address, e);
    }
  }

  /** Unlike the JDK's newer client, this one gives up on a download that stalls. */
  private InputStream open(URI address, String bearer) {
    try {
      HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
      connection.setConnectTimeout((int) patience.toMillis());
      connection.setReadTimeout((int) patience.toMillis());
      connection.setRequestProperty("Accept", "*/*");
      // An illegal header value would be quoted in an exception.
      if (bearer.matches("\\p{Graph}+")) {
        connection.setRequestProperty("Authorization", "Bearer " + bearer);
      }
      int status = connection.getResponseCode();
      if (status != HttpURLConnection.HTTP_OK) {
        connection.disconnect();
        throw refused(address, status);
      }
      return connection.getInputStream();
    } catch (IOException e) {
      throw unreachable(address, e);
    }
  }

  private static TokenbandException refused(URI address, int status) {
    String advice =
        switch (status) {
          case 404 -> "Not every build number is a release. Choose another, ";
          case 401 -> "Correct or unset GITHUB_TOKEN, ";
          case 403, 429 -> "GitHub limits anonymous requests. Set GITHUB_TOKEN, ";
          default -> "Try again later, ";
        };
    return new TokenbandException(address + " answered " + status + ". " + advice + OTHER_WAYS);
  }

  private static TokenbandException unreachable(URI address, IOException failure) {
    String reason = failure.toString().lines().findFirst().orElse("");
    return new TokenbandException(
        "Cannot download %s (%s). Check the network (a proxy needs -Dhttps.proxyHost and -Dhttps.proxyPort), %s"
            .formatted(address, reason, OTHER_WAYS),
        failure);
  }
}
