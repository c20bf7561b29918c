package dev.tokenband.internal.core.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tokenband.internal.core.result.FactKeys;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One fact that the log must show, such as {@code context_per_slot>=4096}.
 *
 * @param relation one of {@code =}, {@code !=}, {@code >=} and {@code <=}
 */
public record FactExpectation(String key, String relation, String value) {
  private static final Pattern FORM = Pattern.compile("([\\w.-]++)\\s*+([!<>]?=)=?\\s*+([^=]+)");
  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "placement", List.of("cpu", "hybrid", "gpu"),
          "draft_state", List.of("loaded", "refused", "none"));

  public static List<FactExpectation> parseAll(List<String> texts) {
    Require.that(
        !texts.isEmpty(),
        "@ExpectSetup names no fact. Give one, such as \"flash_attention=true\".");
    return texts.stream().map(FactExpectation::parse).toList();
  }

  private static FactExpectation parse(String text) {
    String said = "@ExpectSetup has \"" + text + "\"";
    Matcher form = FORM.matcher(text.strip());
    Require.that(
        form.matches(),
        said
            + ". Give each fact in a string of its own, as key=value, key!=value, key>=number or key<=number.");
    FactExpectation fact = new FactExpectation(form.group(1), form.group(2), form.group(3));
    Class<?> type = FactKeys.typeOf(fact.key);
    if (type == null) {
      throw new TokenbandException(
          said + ", whose key is not known. Use one of " + String.join(", ", FactKeys.all()) + ".");
    }
    if (Number.class.isAssignableFrom(type)) {
      Require.that(
          fact.value.matches("\\d{1,15}(\\.\\d{1,9})?"),
          said + ", but " + fact.key + " is a number. Give it in plain digits, such as 4096.");
      return fact;
    }
    Require.that(
        fact.relation.equals("=") || fact.relation.equals("!="),
        said + ", but " + fact.key + " is not a number. Use = or !=.");
    List<String> choices =
        type == Boolean.class || type == boolean.class
            ? List.of("true", "false")
            : CHOICES.get(fact.key);
    if (choices != null) {
      Require.that(
          choices.contains(fact.value.toLowerCase(Locale.ROOT)),
          said + ". Give one of " + String.join(", ", choices) + ".");
    }
    return fact;
  }

  /** {@code found} is the fact as {@link FactKeys#valueIn} gives it. */
  public boolean isMetBy(String found) {
    Class<?> type = requireNonNull(FactKeys.typeOf(key));
    int order =
        Number.class.isAssignableFrom(type)
            ? Double.compare(Double.parseDouble(found), Double.parseDouble(value))
            : items(found).equals(items(value)) ? 0 : 1;
    return switch (relation) {
      case "!=" -> order != 0;
      case ">=" -> order >= 0;
      case "<=" -> order <= 0;
      default -> order == 0;
    };
  }

  private static Set<String> items(String list) {
    return Stream.of(list.toLowerCase(Locale.ROOT).split(",", -1))
        .map(String::strip)
        .collect(toSet());
  }

  /** Such as "at least 4096". */
  public String wanted() {
    return switch (relation) {
      case "!=" -> "anything but " + value;
      case ">=" -> "at least " + value;
      case "<=" -> "at most " + value;
      default -> value;
    };
  }
}
