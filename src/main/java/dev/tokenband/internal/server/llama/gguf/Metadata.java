package dev.tokenband.internal.server.llama.gguf;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The keys and values of a GGUF file, in the file's order. */
record Metadata(Map<String, MetadataValue> values) {
  static final String ARCHITECTURE = "general.architecture";

  Optional<String> text(String key) {
    return strings(key).stream().findFirst();
  }

  OptionalLong number(String key) {
    return Arrays.stream(numbers(key)).findFirst();
  }

  List<String> strings(String key) {
    MetadataValue value = values.get(key);
    return value == null ? List.of() : value.strings();
  }

  long[] numbers(String key) {
    MetadataValue value = values.get(key);
    return value == null ? new long[0] : value.numbers();
  }

  /** The keys under {@code prefix}, without it. */
  Metadata under(String prefix) {
    Map<String, MetadataValue> section = new LinkedHashMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix + ".")) {
            section.put(key.substring(prefix.length() + 1), value);
          }
        });
    return new Metadata(section);
  }

  /** A setting that is stored once for all layers, or once for each. */
  OptionalLong numberOfLayer(String key, int layer) {
    long[] numbers = numbers(key);
    return Arrays.stream(numbers).skip(numbers.length == 1 ? 0 : layer).findFirst();
  }
}
