package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The text of a model spec: a name, then key=value options, with commas between them. */
final class SpecOptions {
  private final String spec;
  private final String name;
  private final Map<String, String> given = new LinkedHashMap<>();
  private final List<String> known = new ArrayList<>();

  SpecOptions(String spec) {
    this.spec = spec;
    // A comma that no key follows belongs to the value, which may be a path.
    String[] parts = spec.split(",(?=\\s*[\\w-]+\\s*=)", -1);
    this.name = parts[0].strip();
    for (int i = 1; i < parts.length; i++) {
      String[] pair = parts[i].split("=", 2);
      String key = pair[0].strip().toLowerCase(Locale.ROOT);
      if (given.put(key, pair[1].strip()) != null) {
        throw wrong(key + " is given twice", "Keep one.");
      }
    }
  }

  String name() {
    return name;
  }

  Optional<String> text(String key) {
    known.add(key);
    String value = given.get(key);
    if (value != null && value.isEmpty()) {
      throw wrong(key + " has no value", "Give one, or leave the option out.");
    }
    return Optional.ofNullable(value);
  }

  int number(String key, int usual, int least, int most) {
    String value = text(key).orElse(String.valueOf(usual));
    long number = value.matches("\\d{1,18}") ? Long.parseLong(value) : -1;
    if (number < least || number > most) {
      throw wrong(key + " is " + value, "Use a whole number from " + least + " to " + most + ".");
    }
    return (int) number;
  }

  /** Fails if the spec has an option that was never read, such as a misspelt one. */
  void requireAllKnown() {
    for (String key : given.keySet()) {
      if (!known.contains(key)) {
        throw wrong(name + " has no option " + key, "Use " + String.join(", ", known) + ".");
      }
    }
  }

  TokenbandException wrong(String problem, String advice) {
    return new TokenbandException("In the model \"" + spec + "\", " + problem + ". " + advice);
  }
}
