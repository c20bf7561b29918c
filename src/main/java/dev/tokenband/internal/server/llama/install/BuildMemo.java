package dev.tokenband.internal.server.llama.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What is slow to learn about one build, kept in the cache until one of its files changes. */
public final class BuildMemo {
  private static final int FORMAT = 1;

  /** Not kept on disk: a script may start another build tomorrow without changing itself. */
  private static final Map<String, Object> OF_SCRIPTS = new ConcurrentHashMap<>();

  private final ServerBinary binary;
  private final Path cache;
  private final String stamp;

  public BuildMemo(ServerBinary binary, Path cache) {
    this.binary = binary;
    this.cache = cache;
    stamp = stamp(binary);
  }

  /**
   * A cheap key that changes when the binary or one of its libraries does. That of a wrapper script
   * also changes with its variables.
   */
  static String stamp(ServerBinary binary) {
    List<Path> files = new ArrayList<>(BuildLibraries.of(binary).values());
    files.add(binary.realFile());
    StringBuilder stamp =
        new StringBuilder(binary.isScript() ? new TreeMap<>(binary.env()).toString() : "");
    try {
      for (Path file : files) {
        BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
        stamp.append(Arrays.asList(file, facts.size(), facts.lastModifiedTime(), facts.fileKey()));
      }
    } catch (IOException e) {
      throw binary.unreadable(e);
    }
    return Hashes.sha256(stamp.toString());
  }

  ServerBinary binary() {
    return binary;
  }

  /**
   * What is known on that topic of the build as it is now. It is learned anew if the disk holds
   * nothing {@code usable}; for a script, once in each JVM.
   */
  public <T> T recallOrLearn(String topic, Class<T> type, Predicate<T> usable, Supplier<T> learn) {
    if (binary.isScript()) {
      return type.cast(OF_SCRIPTS.computeIfAbsent(topic + stamp, key -> learn.get()));
    }
    return recall(topic, type).filter(usable).orElseGet(() -> keep(topic, learn.get()));
  }

  private <T> Optional<T> recall(String topic, Class<T> type) {
    try {
      JsonNode kept = Json.parse(Files.readString(file(topic)));
      return kept.path("stamp").asText().equals(stamp)
          ? Optional.of(Json.MAPPER.treeToValue(kept, type))
          : Optional.empty();
    } catch (IOException missingOrBroken) {
      return Optional.empty();
    }
  }

  private <T> T keep(String topic, T facts) {
    ObjectNode kept = Json.MAPPER.valueToTree(facts);
    try {
      Disk.replace(file(topic), Json.pretty(kept.put("stamp", stamp)));
    } catch (TokenbandException readOnlyCache) {
      // The cache is optional: the next test works it out again.
    }
    return facts;
  }

  private Path file(String topic) {
    String name = topic + "-v" + FORMAT + "-" + Hashes.sha256(binary.executable().toString());
    return cache.resolve("builds").resolve(name + ".json");
  }
}
