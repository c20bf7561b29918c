package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One record of another tool's file, from JSON or from a table, with its place for messages.
 *
 * @param decimalComma whether the file's separator shows that 1,234 is a little over one
 */
record SourceRecord(JsonNode node, String place, boolean decimalComma) {
  private static final Set<String> NO_VALUE =
      Set.of("", "-", "null", "none", "n/a", "na", "#n/a", "nan", "-nan", "inf", "infinity");

  /**
   * Keys that say when a row was measured. If they counted as settings, no two rows would be
   * repeats.
   */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "(?i)#|unnamed:_\\d+|index|row|stage|(run|trial|repeat|iteration)(_id|_number)?"
              + "|(\\w+_)?(date|time|datetime|timestamp)|\\w+_at|(elapsed|duration)(_\\w+)?");

  SourceRecord(JsonNode node, String place) {
    this(node, place, false);
  }

  boolean hasAny(String... keys) {
    return Arrays.stream(keys).anyMatch(node::has);
  }

  /** The object under a key, or one without keys. */
  SourceRecord child(String key) {
    JsonNode child = node.path(key);
    if (!child.isObject() && !isAbsent(child)) {
      throw BadFile.wrong(at(key), child, "an object");
    }
    return new SourceRecord(child, at(key), decimalComma);
  }

  /** The objects in the list under a key. */
  List<SourceRecord> children(String key) {
    JsonNode list = list(key);
    FileLimits.requireRows(list.size());
    List<SourceRecord> children = new ArrayList<>();
    for (JsonNode child : list) {
      String where = "item " + (children.size() + 1) + " of " + at(key);
      if (!child.isObject()) {
        throw BadFile.wrong(where, child, "an object");
      }
      children.add(new SourceRecord(child, where, decimalComma));
    }
    return children;
  }

  /** The list under a key, or a node without elements. */
  JsonNode list(String key) {
    JsonNode list = node.path(key);
    if (!list.isArray() && !isAbsent(list)) {
      throw BadFile.wrong(at(key), list, "a list");
    }
    return list;
  }

  /** The plain values that may be settings, as text: those whose keys pass the test. */
  Map<String, String> settings(Predicate<String> wanted) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      String key = field.getKey();
      String text = wanted.test(key) && !BOOKKEEPING.matcher(key).matches() ? text(key) : null;
      if (text != null) {
        values.put(key, text);
      }
    }
    return values;
  }

  @Nullable String text(String key) {
    JsonNode value = node.path(key);
    if (!value.isValueNode() || value.isNull() || value.asText().isBlank()) {
      return null;
    }
    String text = value.isDouble() ? Numbers.plain(value.asDouble()) : value.asText().strip();
    // Python and spreadsheets each have their own spelling of these.
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
        ? text.toLowerCase(Locale.ROOT)
        : text;
  }

  boolean isTrue(String key) {
    return "true".equals(text(key)) || "1".equals(text(key));
  }

  /** A measured figure. Tools write 0 where they measured nothing, so 0 gives null. */
  @Nullable Double figure(String key) {
    Double value = number(key);
    return value == null || value == 0 ? null : value;
  }

  /** The same for a sum of tokens or nanoseconds, which may be too large for a count. */
  @Nullable Double total(String key) {
    Double value = parse(key, true);
    return value == null || value == 0 ? null : value;
  }

  @Nullable Double number(String key) {
    return parse(key, false);
  }

  @Nullable Integer count(String key) {
    Double value = parse(key, true);
    if (value != null && (value > Integer.MAX_VALUE || value != Math.rint(value))) {
      throw BadFile.wrong(at(key), node.path(key), "a whole number");
    }
    return value == null ? null : value.intValue();
  }

  int count(String key, int otherwise) {
    return Objects.requireNonNullElse(count(key), otherwise);
  }

  /** A count that must be 1 or more. */
  @Nullable Integer positiveCount(String key) {
    int count = count(key, 0);
    return count == 0 ? null : count;
  }

  private @Nullable Double parse(String key, boolean whole) {
    JsonNode value = node.path(key);
    if (isAbsent(value)) {
      return null;
    }
    double number =
        value.isNumber()
            ? value.asDouble()
            : SavedNumber.parse(value.asText(), whole, decimalComma, at(key));
    if (!(number >= 0) || Double.isInfinite(number)) {
      throw BadFile.wrong(at(key), value, "a number of 0 or more");
    }
    return number;
  }

  private static boolean isAbsent(JsonNode value) {
    return value.isMissingNode()
        || value.isNull()
        || (value.isNumber() && !Double.isFinite(value.asDouble()))
        || (value.isTextual()
            && NO_VALUE.contains(value.asText().strip().toLowerCase(Locale.ROOT)));
  }

  private String at(String key) {
    return place.isEmpty() ? key : key + " in " + place;
  }
}
