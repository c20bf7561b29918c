package dev.tokenband.internal.server.llama.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What is slow to learn about one build, kept in the cache until one of its files changes. */
public final class BuildMemo {
  private static final int FORMAT = 1;

  /** Not kept on disk: a script may start another build tomorrow without changing itself. */
  private static final Map<String, JsonNode> OF_SCRIPTS = new ConcurrentHashMap<>();

  private final ServerBinary binary;
  private final Path cache;
  private final String stamp;
  private final boolean isScript;

  public BuildMemo(ServerBinary binary, Path cache) {
    this.binary = binary;
    this.cache = cache;
    stamp = BuildIdentity.stamp(binary);
    isScript = BuildIdentity.isScript(binary.executable());
  }

  ServerBinary binary() {
    return binary;
  }

  /** The missing node if nothing is known on that topic of the build as it is now. */
  public JsonNode recall(String topic) {
    if (isScript) {
      return OF_SCRIPTS.getOrDefault(topic + stamp, MissingNode.getInstance());
    }
    try {
      JsonNode kept = Json.parse(Files.readString(file(topic)));
      return kept.path("stamp").asText().equals(stamp) ? kept : MissingNode.getInstance();
    } catch (IOException missingOrBroken) {
      return MissingNode.getInstance();
    }
  }

  public void keep(String topic, ObjectNode facts) {
    facts.put("stamp", stamp);
    try {
      if (isScript) {
        OF_SCRIPTS.put(topic + stamp, facts);
      } else {
        Disk.replace(file(topic), Json.pretty(facts));
      }
    } catch (TokenbandException readOnlyCache) {
      // The cache is optional: the next test works it out again.
    }
  }

  private Path file(String topic) {
    String name = topic + "-v" + FORMAT + "-" + Hashes.sha256(binary.executable().toString());
    return cache.resolve("builds").resolve(name + ".json");
  }
}
