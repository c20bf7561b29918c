package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tokenband.* settings.
 *
 * @param binary empty when not set, like {@code model}
 * @param bandwidth memory bandwidth in GB/s
 * @param containerEngine empty for the first that works
 */
public record Settings(
    String binary,
    String model,
    Path output,
    Path cache,
    boolean offline,
    boolean skipVoid,
    boolean record,
    boolean verbose,
    @Nullable Path history,
    @Nullable String machine,
    @Nullable Double bandwidth,
    String containerEngine) {

  public static final String PREFIX = "tokenband.";

  /** The llama-server to run, unless an annotation names one. Without it, PATH, then an install. */
  public static final String BINARY = PREFIX + "binary";

  /** The model to serve, unless an annotation names one. Without it, synthetic:dense. */
  public static final String MODEL = PREFIX + "model";

  /** The folder for receipts and reports; target/tokenband by default. */
  public static final String OUTPUT = PREFIX + "output";

  /** The folder for installed servers and embedded models; the user's cache by default. */
  public static final String CACHE = PREFIX + "cache";

  /** Whether installing and downloading are forbidden. */
  public static final String OFFLINE = PREFIX + "offline";

  /** What a VOID test becomes: error (the default) or skip. */
  public static final String VOID = PREFIX + "void";

  /** Whether baselines are recorded rather than judged. */
  public static final String RECORD = PREFIX + "record";

  /** Whether a test prints all of its progress and figures. */
  public static final String VERBOSE = PREFIX + "verbose";

  /** A folder that keeps every receipt. */
  public static final String HISTORY = PREFIX + "history";

  /** The name of this machine in reports. */
  public static final String MACHINE = PREFIX + "machine";

  /** Memory bandwidth in GB/s, from which the ceiling is derived. */
  public static final String BANDWIDTH = PREFIX + "bandwidth";

  /** The program that runs images: docker, podman or a path. Without it, the first that works. */
  public static final String CONTAINER_ENGINE = PREFIX + "containerEngine";

  /** The one invocation of a parameterized or repeated test to run, by its number. */
  public static final String INVOCATION = PREFIX + "invocation";

  public static final List<String> KEYS =
      List.of(
          BINARY,
          MODEL,
          OUTPUT,
          CACHE,
          OFFLINE,
          VOID,
          RECORD,
          VERBOSE,
          HISTORY,
          MACHINE,
          BANDWIDTH,
          CONTAINER_ENGINE,
          INVOCATION);

  /** Reads the settings among {@code parameters}, which may hold other keys too. */
  public static Settings from(Map<String, String> parameters) {
    for (String key : parameters.keySet()) {
      if (key.toLowerCase(Locale.ROOT).startsWith(PREFIX) && !KEYS.contains(key)) {
        throw new TokenbandException(
            "Unknown setting " + key + ". Use one of " + String.join(", ", KEYS) + ".");
      }
    }
    for (String key : List.of(BINARY, MODEL, BANDWIDTH)) {
      // A script passes this for a variable that it lacks. The default would test something else.
      Require.that(
          !parameters.containsKey(key) || !parameters.get(key).isBlank(),
          key
              + " is set, but empty, as from an unset variable. Give it a value, or leave it out to get the default.");
    }
    Function<String, String> text = key -> parameters.getOrDefault(key, "").strip();
    return new Settings(
        text.apply(BINARY),
        text.apply(MODEL),
        path(OUTPUT, text).orElse(Path.of("target", "tokenband").toAbsolutePath()),
        path(CACHE, text).orElseGet(Settings::userCache),
        chooses(OFFLINE, text, "true", "false"),
        chooses(VOID, text, "skip", "error"),
        chooses(RECORD, text, "true", "false"),
        chooses(VERBOSE, text, "true", "false"),
        path(HISTORY, text).orElse(null),
        text.apply(MACHINE).isEmpty() ? null : text.apply(MACHINE),
        bandwidth(text.apply(BANDWIDTH)),
        text.apply(CONTAINER_ENGINE));
  }

  private static Optional<Path> path(String key, Function<String, String> text) {
    String value = text.apply(key);
    return value.isEmpty() ? Optional.empty() : Optional.of(UserPaths.of(key, value));
  }

  private static boolean chooses(
      String key, Function<String, String> text, String choice, String usual) {
    String value = text.apply(key);
    if (!value.isEmpty() && !value.equalsIgnoreCase(choice) && !value.equalsIgnoreCase(usual)) {
      throw new TokenbandException(
          key + " is \"" + value + "\". Set it to " + usual + " or " + choice + ".");
    }
    return value.equalsIgnoreCase(choice);
  }

  private static @Nullable Double bandwidth(String value) {
    if (value.isEmpty()) {
      return null;
    }
    if (!value.matches("\\d+(\\.\\d+)?") || Double.parseDouble(value) == 0) {
      throw new TokenbandException(
          BANDWIDTH + " is \"" + value + "\". Give GB/s as a positive number, such as 936.2.");
    }
    return Double.valueOf(value);
  }

  private static Path userCache() {
    String base = System.getenv(Programs.onWindows() ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    return base == null || base.isBlank()
        ? Path.of(System.getProperty("user.home"), ".cache", "tokenband")
        : Path.of(base, "tokenband").toAbsolutePath();
  }
}
