package dev.tokenband.internal.frontend.junit;

import dev.tokenband.internal.core.plan.Settings;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the tokenband.* configuration parameters of one test. */
final class SettingsReader {
  private static final Set<String> NOTICED_KEYS = ConcurrentHashMap.newKeySet();

  private SettingsReader() {}

  static void notice(Set<String> keys) {
    keys.stream()
        .filter(key -> key.toLowerCase(Locale.ROOT).startsWith(Settings.PREFIX))
        .forEach(NOTICED_KEYS::add);
  }

  static Map<String, String> parameters(Function<String, Optional<String>> configuration) {
    notice(System.getProperties().stringPropertyNames());
    Map<String, String> parameters = new TreeMap<>();
    Stream.concat(Settings.KEYS.stream(), NOTICED_KEYS.stream())
        .forEach(key -> configuration.apply(key).ifPresent(value -> parameters.put(key, value)));
    return parameters;
  }
}
