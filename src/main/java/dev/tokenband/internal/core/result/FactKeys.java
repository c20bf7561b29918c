package dev.tokenband.internal.core.result;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The facts about a server that can be expected, under their keys in {@code inspect --json}. */
public final class FactKeys {
  private static final String ENGINE = "engine";

  /** These quote the log, in words that change from run to run. */
  private static final Set<String> QUOTATIONS =
      Set.of("gpu_fallback", "failure", "warnings", "proof", ENGINE);

  private static final Map<String, Class<?>> TYPES = new LinkedHashMap<>();

  static {
    add("", ServerFacts.class);
    add(ENGINE + ".", EngineFacts.class);
    TYPES.keySet().removeAll(QUOTATIONS);
  }

  private FactKeys() {}

  private static void add(String prefix, Class<?> facts) {
    for (RecordComponent component : facts.getRecordComponents()) {
      TYPES.put(prefix + Json.key(component.getName()), component.getType());
    }
  }

  public static List<String> all() {
    return List.copyOf(TYPES.keySet());
  }

  /** Null for a key that is none of them. */
  public static @Nullable Class<?> typeOf(String key) {
    return TYPES.get(key);
  }

  /** The fact as text, with a list joined by commas. Null where the log does not show it. */
  public static @Nullable String valueIn(ServerFacts facts, String key) {
    JsonNode value = Json.MAPPER.valueToTree(facts).at("/" + key.replace('.', '/'));
    if (value.isMissingNode() || value.isNull() || value.asText().equals("unknown")) {
      return null;
    }
    if (value.isArray()) {
      return value.isEmpty()
          ? "none"
          : value.valueStream().map(JsonNode::asText).collect(joining(","));
    }
    return value.isNumber() ? Numbers.plain(value.asDouble()) : value.asText();
  }
}
