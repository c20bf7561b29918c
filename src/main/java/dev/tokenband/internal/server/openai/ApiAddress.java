package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.support.TokenbandException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;

/** A server's URL as people paste it. */
final class ApiAddress {
  private static final Pattern ROUTE =
      Pattern.compile("(/v1/(models|embeddings|rerank)|(/v1)?(/chat)?/completions|/v1)?/*$");

  private static final Pattern UNDERSCORE_IN_HOST = Pattern.compile("://[^/]*_");

  private ApiAddress() {}

  /** The root that {@code /v1/models} and {@code /tokenize} hang from. */
  static URI root(String url) {
    if (UNDERSCORE_IN_HOST.matcher(url).find()) {
      throw new TokenbandException(
          "The host in %s has an underscore, which Java refuses in a URL. Give its IP address, or an alias without one."
              .formatted(url));
    }
    try {
      URI root = new URI(ROUTE.matcher(url.strip()).replaceFirst(""));
      if (String.valueOf(root.getScheme()).matches("(?i)https?")
          && root.getHost() != null
          && root.getPort() <= 0xffff) {
        return URI.create(root.toASCIIString());
      }
    } catch (URISyntaxException e) {
      // The advice is the same.
    }
    throw new TokenbandException(
        "The server's url is \"%s\". Give one like http://localhost:8000 or https://llm.example.com/v1."
            .formatted(url));
  }
}
