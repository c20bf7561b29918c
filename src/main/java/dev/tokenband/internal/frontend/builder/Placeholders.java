package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Expands {@code ${key}} and {@code ${key:default}}, where a key that is a number names one of the
 * test's arguments. In flags, {@code ${key...}} gives several words. A value is taken as it is,
 * never expanded again. <code>${$}</code> is a dollar sign that opens no placeholder.
 */
public final class Placeholders {
  private static final String SPLIT = "...";
  private static final Pattern ARGUMENT_KEY = Pattern.compile("\\d{1,9}");
  private static final Pattern OPENING = Pattern.compile("\\$\\{([^:}]+?)(?:\\.\\.\\.)?[:}]");

  private final Function<String, Optional<String>> parameters;
  private final List<String> arguments;
  private final boolean expands;
  private final Map<String, String> used = new TreeMap<>();
  private final Set<String> defaulted = new TreeSet<>();
  private boolean readAnArgument;

  public Placeholders(Function<String, Optional<String>> parameters) {
    this(parameters, List.of());
  }

  public Placeholders(Function<String, Optional<String>> parameters, List<String> arguments) {
    this(parameters, arguments, true);
  }

  private Placeholders(
      Function<String, Optional<String>> parameters, List<String> arguments, boolean expands) {
    this.parameters = parameters;
    this.arguments = arguments;
    this.expands = expands;
  }

  /** For text that a shell has expanded already. */
  public static Placeholders none() {
    return new Placeholders(key -> Optional.empty(), List.of(), false);
  }

  /** A template that expands to this very text. */
  public static String literal(String text) {
    return text.replace("${", "${$}{");
  }

  static boolean namesAnArgument(String template) {
    return argumentsIn(template).findAny().isPresent();
  }

  /** The numbers of the arguments that a text names. */
  static IntStream argumentsIn(String template) {
    return keysIn(template).stream()
        .filter(ARGUMENT_KEY.asMatchPredicate())
        .mapToInt(Integer::parseInt);
  }

  /** The keys of all placeholders in a text, also of those in defaults. */
  public static List<String> keysIn(String text) {
    return OPENING
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .filter(key -> !key.equals("$"))
        .toList();
  }

  public boolean readAnArgument() {
    return readAnArgument;
  }

  /** The keys that were not set, so that their defaults stood in. */
  Set<String> defaulted() {
    return defaulted;
  }

  /** The secrets in a template that may be malformed. Its parameters count as used. */
  Secrets secretsIn(String template) {
    OPENING.matcher(template).results().forEach(match -> lookUp(match.group(1), value -> true));
    String expanded;
    try {
      expanded = expand(template, value -> true);
    } catch (TokenbandException malformed) {
      expanded =
          OPENING
              .matcher(template)
              .replaceAll(
                  match ->
                      Matcher.quoteReplacement(
                          lookUp(match.group(1), value -> true).orElse("") + " "));
    }
    return Secrets.in(List.of(expanded.strip().split("[\\s'\"]+", -1)), System.getenv());
  }

  /** The configuration parameters that were read, for the command that repeats the test. */
  public Map<String, String> used() {
    return used;
  }

  /**
   * An empty value counts as not set. It is what a script passes for a variable that it lacks, and
   * would quietly put the default model or binary in place of the one that was meant.
   */
  public String text(String template) {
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
        if (asksToBeSplit(word)) {
          words.addAll(Words.split(expanded));
        } else if (word.isEmpty() || !expanded.isEmpty()) {
          words.add(expanded);
        }
      }
    }
    return List.copyOf(words);
  }

  private boolean asksToBeSplit(String word) {
    return expands
        && OPENING
            .matcher(word)
            .results()
            .anyMatch(match -> match.group().startsWith("${" + match.group(1) + SPLIT));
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
    String key = keyAndDefault[0].replaceFirst(Pattern.quote(SPLIT) + "$", "");
    if (key.isBlank()) {
      throw new TokenbandException(
          "A placeholder has no key. Write it like ${key} or ${key:default}.");
    }
    Optional<String> value = lookUp(key, counts);
    if (value.isPresent()) {
      Require.that(
          !value.get().equals(TestIdentity.WITHOUT_TEXT),
          "${"
              + key
              + "} is an argument whose class has no toString(). Give it one, or pass a string.");
      return value.get();
    }
    if (keyAndDefault.length == 1) {
      throw new TokenbandException(whyMissing(key));
    }
    defaulted.add(key);
    return expand(keyAndDefault[1], counts);
  }

  private Optional<String> lookUp(String key, Predicate<String> counts) {
    if (key.equals("$")) {
      return Optional.of("$");
    }
    if (isArgument(key)) {
      readAnArgument = true;
      return arguments.stream().skip(Integer.parseInt(key)).findFirst().filter(counts);
    }
    Optional<String> parameter = parameters.apply(key).filter(counts);
    parameter.ifPresent(value -> used.put(key, value));
    return parameter.or(() -> Optional.ofNullable(System.getenv(key)).filter(counts));
  }

  private boolean isArgument(String key) {
    return !arguments.isEmpty() && ARGUMENT_KEY.matcher(key).matches();
  }

  private String whyMissing(String key) {
    if (!ARGUMENT_KEY.matcher(key).matches()) {
      return "${%1$s} is not set, or empty. Run with -D%1$s=..., set the environment variable %1$s, or give a default as in ${%1$s:value}."
          .formatted(key);
    }
    return Integer.parseInt(key) < arguments.size()
        ? "The argument ${%1$s} is empty. Give it a value, or write ${%1$s:} to allow that."
            .formatted(key)
        : "${%s} names an argument, but this test has %d. They count from ${0}; in a @ParameterizedTest, each must be a parameter of the method."
            .formatted(key, arguments.size());
  }
}
