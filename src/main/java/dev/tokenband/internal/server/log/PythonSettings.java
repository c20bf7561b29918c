package dev.tokenband.internal.server.log;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line that lists settings as {@code key=value} or {@code 'key': value}. It can hold an API key,
 * so it is never quoted: only the settings that prove a fact are.
 */
final class PythonSettings {
  private static final Pattern SETTING =
      Pattern.compile(
          "(?<=[ ({])'?(\\w{1,80}+)(?:=|': )(?:'([^']{0,4096}+)'|<?([\\w.+-]{1,200}+))");

  private final Map<String, String> values = new HashMap<>();

  /** Nested settings count too, and the first of a name wins. */
  PythonSettings(String line) {
    for (Matcher found = SETTING.matcher(line); found.find(); ) {
      values.putIfAbsent(found.group(1), found.group(found.group(2) == null ? 3 : 2));
    }
  }

  @Nullable String text(String key) {
    return values.get(key);
  }

  /** In lower case, so that Python's None is none. */
  @Nullable String word(String key) {
    String text = text(key);
    return text == null ? null : text.toLowerCase(Locale.ROOT);
  }

  @Nullable Boolean flag(String key) {
    return is(key, "True") ? Boolean.TRUE : is(key, "False") ? Boolean.FALSE : null;
  }

  @Nullable Double number(String key) {
    String text = text(key);
    return text != null && text.matches("\\d{1,9}(\\.\\d{1,20})?") ? Double.valueOf(text) : null;
  }

  @Nullable Integer count(String key) {
    Double number = number(key);
    return number == null ? null : number.intValue();
  }

  boolean is(String key, String value) {
    return value.equals(text(key));
  }

  boolean anyAbove(double limit, String... keys) {
    return Arrays.stream(keys).map(this::number).anyMatch(value -> value != null && value > limit);
  }

  /** Those of the keys that the line has, as "key=value, key=value". */
  String quote(String... keys) {
    return Arrays.stream(keys)
        .filter(values::containsKey)
        .map(key -> key + "=" + values.get(key))
        .collect(joining(", "));
  }
}
