package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Expands {@code ${key}} and {@code ${key:default}}. A value is taken as it is, never expanded
 * again.
 */
public final class Placeholders {
  private final Function<String, Optional<String>> parameters;
  private final boolean expands;
  private final Map<String, String> used = new TreeMap<>();

  public Placeholders(Function<String, Optional<String>> parameters) {
    this(parameters, true);
  }

  private Placeholders(Function<String, Optional<String>> parameters, boolean expands) {
    this.parameters = parameters;
    this.expands = expands;
  }

  /** For text that a shell has expanded already. */
  public static Placeholders none() {
    return new Placeholders(key -> Optional.empty(), false);
  }

  /** The configuration parameters that were read, for the command that repeats the test. */
  public Map<String, String> used() {
    return used;
  }

  /**
   * An empty value counts as not set. It is what a script passes for a variable that it lacks, and
   * would quietly put the default model or binary in place of the one that was meant.
   */
  String text(String template) {
    return expand(template, value -> !value.isBlank());
  }

  private String expand(String template, Predicate<String> counts) {
    int start = template.indexOf("${");
    if (start < 0 || !expands) {
      return template;
    }
    int end = closingBrace(template, start);
    return template.substring(0, start)
        + value(template.substring(start + 2, end), counts)
        + expand(template.substring(end + 1), counts);
  }

  List<String> texts(String[] templates) {
    return Arrays.stream(templates).map(this::text).toList();
  }

  /** Splits first, so that a value with spaces stays one word. One that is empty leaves no word. */
  List<String> words(String... templates) {
    List<String> words = new ArrayList<>();
    for (String template : templates) {
      for (String word : Words.split(template)) {
        String expanded = expand(word, value -> true);
        if (word.isEmpty() || !expanded.isEmpty()) {
          words.add(expanded);
        }
      }
    }
    return List.copyOf(words);
  }

  private static int closingBrace(String template, int start) {
    int depth = 0;
    for (int i = start; i < template.length(); i++) {
      if (template.charAt(i) == '{') {
        depth++;
      } else if (template.charAt(i) == '}' && --depth == 0) {
        return i;
      }
    }
    throw new TokenbandException(
        template.substring(start).split(":", -1)[0]
            + " is never closed. Add the }, and put a placeholder that holds spaces in quotes.");
  }

  private String value(String placeholder, Predicate<String> counts) {
    String[] keyAndDefault = placeholder.split(":", 2);
    String key = keyAndDefault[0];
    if (key.isBlank()) {
      throw new TokenbandException(
          "A placeholder has no key. Write it like ${key} or ${key:default}.");
    }
    Optional<String> parameter = parameters.apply(key).filter(counts);
    parameter.ifPresent(value -> used.put(key, value));
    return parameter
        .or(() -> Optional.ofNullable(System.getenv(key)).filter(counts))
        .or(
            () ->
                keyAndDefault.length > 1
                    ? Optional.of(expand(keyAndDefault[1], counts))
                    : Optional.empty())
        .orElseThrow(
            () ->
                new TokenbandException(
                    "${"
                        + key
                        + "} is not set, or empty. Run with -D"
                        + key
                        + "=..., set the environment variable "
                        + key
                        + ", or give a default as in ${"
                        + key
                        + ":value}."));
  }
}
