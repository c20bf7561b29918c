package dev.tokenband.internal.server.llama.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a server binary is, by content: build numbers cannot be trusted. */
public final class BuildIdentity {

  private static final String TOPIC = "identity";
  private static final Duration VERSION_LIMIT = Duration.ofSeconds(10);
  private static final Pattern VERSION = Pattern.compile("(?m)^version: *(.+)$");

  private BuildIdentity() {}

  /** Hashes the binary and its libraries, or recalls the hashes if no file has changed since. */
  public static Setup.Build of(BuildMemo memo) {
    ServerBinary binary = memo.binary();
    JsonNode build = memo.recall(TOPIC);
    // Without a version the build did not start, perhaps for lack of a driver. That may be fixed by
    // now.
    boolean complete = build.hasNonNull("version") || isScript(binary.executable());
    if (!complete || !build.path("sha256").isTextual() || !build.path("libraries").isObject()) {
      ObjectNode examined = examine(binary);
      memo.keep(TOPIC, examined);
      build = examined;
    }
    Map<String, String> libraries = new TreeMap<>();
    for (Map.Entry<String, JsonNode> library : build.path("libraries").properties()) {
      libraries.put(library.getKey(), library.getValue().asText());
    }
    return new Setup.Build(
        binary.executable().toString(),
        binary.origin(),
        build.path("version").textValue(),
        build.path("sha256").asText(),
        libraries,
        binary.release());
  }

  /**
   * A cheap cache key that changes when the binary or one of its libraries does. That of a wrapper
   * script holds for this JVM and this environment only.
   */
  public static String stamp(ServerBinary binary) {
    List<Path> files = new ArrayList<>(BuildLibraries.of(binary).values());
    files.add(binary.realFile());
    try {
      StringBuilder stamp =
          new StringBuilder(
              isScript(binary.executable()) ? new TreeMap<>(binary.env()).toString() : "");
      for (Path file : files) {
        BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
        stamp.append(Arrays.asList(file, facts.size(), facts.lastModifiedTime(), facts.fileKey()));
      }
      return Hashes.sha256(stamp.toString());
    } catch (IOException e) {
      throw TokenbandException.cannot("read the server binary " + binary.executable(), e);
    }
  }

  static boolean isScript(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return (in.read() == '#' && in.read() == '!')
          || file.toString().matches("(?i).*\\.(bat|cmd)");
    } catch (IOException e) {
      throw TokenbandException.cannot("read the server binary " + file, e);
    }
  }

  private static ObjectNode examine(ServerBinary binary) {
    ObjectNode build =
        Json.object()
            .put("version", versionOf(binary))
            .put("sha256", Hashes.sha256(binary.executable()));
    ObjectNode libraries = build.putObject("libraries");
    BuildLibraries.of(binary).forEach((name, file) -> libraries.put(name, Hashes.sha256(file)));
    return build;
  }

  private static @Nullable String versionOf(ServerBinary binary) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.keySet().removeIf(variable -> variable.startsWith("LLAMA_ARG_"));
    environment.putAll(binary.env());
    List<String> command = List.of(binary.executable().toString(), "--version");
    Matcher line = VERSION.matcher(Programs.run(command, environment, VERSION_LIMIT).output());
    return line.find() ? line.group(1).strip() : null;
  }
}
