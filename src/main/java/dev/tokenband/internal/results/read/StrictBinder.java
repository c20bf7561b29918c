package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds JSON to one of our records, after holding it against the record's declaration. Jackson
 * alone would turn a missing number into 0 and a missing list into null.
 */
final class StrictBinder {
  private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private static final ClassValue<Map<String, AnnotatedType>> KEYS =
      new ClassValue<>() {
        @Override
        protected Map<String, AnnotatedType> computeValue(Class<?> type) {
          Map<String, AnnotatedType> keys = new LinkedHashMap<>();
          for (RecordComponent component : type.getRecordComponents()) {
            keys.put(Json.key(component.getName()), component.getAnnotatedType());
          }
          return keys;
        }
      };

  private StrictBinder() {}

  /** {@code prefix} comes before each key in messages. */
  static <T extends Record> T bind(JsonNode node, Class<T> type, String prefix) {
    checkKeys(node, type, prefix);
    try {
      return Json.MAPPER.convertValue(node, type);
    } catch (IllegalArgumentException e) {
      throw new BadFile(
          "a value does not fit (%s). Write the file again."
              .formatted(BadFile.excerpt(String.valueOf(e.getMessage()))));
    }
  }

  private static void checkKeys(JsonNode node, Class<?> type, String prefix) {
    KEYS.get(type).forEach((key, declared) -> check(node.path(key), declared, prefix + key));
  }

  private static void check(JsonNode node, AnnotatedType declared, String place) {
    if (node.isNull() || node.isMissingNode()) {
      if (!declared.isAnnotationPresent(Nullable.class)) {
        throw BadFile.missing(place);
      }
    } else if (declared instanceof AnnotatedParameterizedType container) {
      checkContainer(node, container, place);
    } else if (declared.getType() instanceof Class<?> type) {
      checkValue(node, type, place);
    }
  }

  private static void checkContainer(
      JsonNode node, AnnotatedParameterizedType declared, String place) {
    AnnotatedType[] arguments = declared.getAnnotatedActualTypeArguments();
    if (((ParameterizedType) declared.getType()).getRawType().equals(Map.class)) {
      require(node.isObject(), node, place, "an object");
      for (Map.Entry<String, JsonNode> entry : node.properties()) {
        check(entry.getValue(), arguments[1], place + "." + BadFile.excerpt(entry.getKey()));
      }
    } else {
      require(node.isArray(), node, place, "a list");
      for (int i = 0; i < node.size(); i++) {
        check(node.get(i), arguments[0], place + "[" + i + "]");
      }
    }
  }

  private static void checkValue(JsonNode node, Class<?> type, String place) {
    if (type.isRecord()) {
      require(node.isObject(), node, place, "an object");
      checkKeys(node, type, place + ".");
    } else if (type.isEnum()) {
      List<String> names = Arrays.stream(type.getEnumConstants()).map(String::valueOf).toList();
      require(names.contains(node.asText()), node, place, "one of " + names);
    } else if (type == String.class) {
      require(node.isTextual(), node, place, "text");
    } else if (type == boolean.class || type == Boolean.class) {
      require(node.isBoolean(), node, place, "true or false");
    } else if (type == double.class || type == Double.class) {
      require(node.isNumber() || NON_FINITE.contains(node.asText()), node, place, "a number");
    } else {
      boolean fits =
          (type == int.class || type == Integer.class)
              ? node.canConvertToInt()
              : node.canConvertToLong();
      require(fits && node.canConvertToExactIntegral(), node, place, "a whole number");
    }
  }

  private static void require(boolean holds, JsonNode node, String place, String expected) {
    if (!holds) {
      throw BadFile.wrong(place, node, expected);
    }
  }
}
