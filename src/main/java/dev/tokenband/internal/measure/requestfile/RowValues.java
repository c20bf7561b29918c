package dev.tokenband.internal.measure.requestfile;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the values that JSON rows share. A null counts as absent. */
final class RowValues {
  static final int MOST_TOKENS = 1 << 24;

  private RowValues() {}

  /** The first of those keys that is present, or 0. */
  static int tokens(JsonNode object, String... keys) {
    for (String key : keys) {
      JsonNode value = object.path(key);
      if (object.hasNonNull(key)) {
        BadRow.unless(
            value.canConvertToExactIntegral()
                && value.asDouble() >= 1
                && value.asDouble() <= MOST_TOKENS,
            "has a bad " + key + ". Give a whole number from 1 to " + MOST_TOKENS + ".");
        return value.asInt();
      }
    }
    return 0;
  }

  static String text(JsonNode object, String key) {
    BadRow.unless(object.path(key).isTextual(), "has no text under " + key + ". Give a string.");
    return object.path(key).asText();
  }

  static List<JsonNode> objects(JsonNode object, String key) {
    JsonNode list = object.path(key);
    BadRow.unless(
        list.isArray() && list.valueStream().allMatch(JsonNode::isObject),
        "has no list of objects under " + key + ". Give one.");
    return list.valueStream().toList();
  }

  /** From a timestamp in milliseconds. */
  static @Nullable Duration time(JsonNode object) {
    if (!object.hasNonNull("timestamp")) {
      return null;
    }
    JsonNode value = object.path("timestamp");
    BadRow.unless(
        value.isNumber() && Math.abs(value.asDouble()) < Long.MAX_VALUE / 1e6,
        "has a bad timestamp. Give milliseconds, as a number.");
    return Duration.ofNanos(value.decimalValue().movePointRight(6).longValue());
  }
}
