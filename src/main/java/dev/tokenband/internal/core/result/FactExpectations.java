package dev.tokenband.internal.core.result;

import dev.tokenband.internal.core.plan.FactExpectation;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the strings of {@code @ExpectSetup}, and holds them against the facts that exist. */
public final class FactExpectations {
  private static final Pattern FORM = Pattern.compile("([\\w.-]++)\\s*+([!<>]?=)=?\\s*+([^=]+)");
  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "placement", List.of("cpu", "hybrid", "gpu"),
          "draft_state", List.of("loaded", "refused", "none"));

  private FactExpectations() {}

  public static List<FactExpectation> parseAll(List<String> texts) {
    Require.that(
        !texts.isEmpty(),
        "@ExpectSetup names no fact. Give one, such as \"flash_attention=true\".");
    return texts.stream().map(FactExpectations::parse).toList();
  }

  private static FactExpectation parse(String text) {
    String said = "@ExpectSetup has \"" + text + "\"";
    Matcher form = FORM.matcher(text.strip());
    Require.that(
        form.matches(),
        said
            + ". Give each fact in a string of its own, as key=value, key!=value, key>=number or key<=number.");
    FactExpectation fact = new FactExpectation(form.group(1), form.group(2), form.group(3));
    Class<?> type = FactKeys.typeOf(fact.key());
    if (type == null) {
      throw new TokenbandException(
          said + ", whose key is not known. Use one of " + String.join(", ", FactKeys.all()) + ".");
    }
    if (Number.class.isAssignableFrom(type)) {
      Require.that(
          fact.value().matches("\\d{1,15}(\\.\\d{1,9})?"),
          said + ", but " + fact.key() + " is a number. Give it in plain digits, such as 4096.");
      return fact;
    }
    Require.that(
        fact.relation().equals("=") || fact.relation().equals("!="),
        said + ", but " + fact.key() + " is not a number. Use = or !=.");
    List<String> choices =
        type == Boolean.class || type == boolean.class
            ? List.of("true", "false")
            : CHOICES.get(fact.key());
    if (choices != null) {
      Require.that(
          choices.contains(fact.value().toLowerCase(Locale.ROOT)),
          said + ". Give one of " + String.join(", ", choices) + ".");
    }
    return fact;
  }
}
