package dev.tokenband.internal.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The keys and tokens of one server, so that they can be kept out of every file and message. */
public final class Secrets {
  public static final Secrets NONE = new Secrets(List.of());
  public static final String MASK = "***";

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "((^|[-_.]|(?<=[a-z])(?=[A-Z]))(?i:key|apikey|token|hft|pat|secret|credentials?)"
              + "|(?i:password|passwd|passphrase|_pwd))(?i:[-_]id)?$");

  // A name and its value inside a shell script, a header or JSON. Only looking ahead at the value
  // lets the search go on inside it.
  private static final Pattern NAMED_VALUE =
      Pattern.compile(
          "(?<![\\w.-])(?<name>[\\w.-]++)(?<link>=|[\"']?:\\s*+|\\s++)"
              + "(?=\\\\?[\"']?(?<value>(?<=\")[^\"\\\\]*+|(?<=')[^']*+|[^\\s\"';&|]*+))");
  private static final List<Pattern> CREDENTIALS =
      List.of(
          Pattern.compile("://[^\\s/:@]*+:(?<value>[^\\s/]+)@"),
          Pattern.compile("://(?<value>[^\\s/:@]++)@"),
          Pattern.compile("(?i)proxy=[^\\s/:@]++:(?<value>[^\\s/]+)@"),
          Pattern.compile("(?i)(\\bbearer|authorization:\\s*+\\w++) ++(?<value>[^\\s\"']++)"));

  // Masking a value such as "1" everywhere would destroy the text around it.
  private static final int SHORTEST_MASKED_IN_TEXT = 4;

  private final List<String> values;

  private Secrets(List<String> values) {
    this.values = values;
  }

  /**
   * The values of flags such as --api-key, and of variables such as HF_TOKEN, also inside a shell
   * script; and passwords in URLs.
   */
  public static Secrets in(List<String> arguments, Map<String, String> environment) {
    Secrets secrets = NONE;
    for (int i = 0; i < arguments.size(); i++) {
      secrets = secrets.and(secretValue(arguments, i)).andThoseIn(arguments.get(i));
    }
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (namesSecret(variable.getKey())) {
        secrets = secrets.and(variable.getValue());
      }
      secrets = secrets.andThoseIn(variable.getKey() + "=" + variable.getValue());
    }
    return secrets;
  }

  /**
   * Those among a request's fields, such as an api_key or a header. Lists hold prompts, and are not
   * searched.
   */
  public static Secrets inFields(JsonNode fields) {
    Secrets secrets = NONE;
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      if (value.isObject()) {
        secrets = secrets.and(inFields(value));
      } else if (value.isTextual() && namesSecret(name)) {
        secrets = secrets.and(value.asText());
      } else if (value.isTextual() && name.equalsIgnoreCase("authorization")) {
        secrets = secrets.and(value.asText().replaceFirst("^\\w+ +", ""));
      }
    }
    return secrets;
  }

  private Secrets andThoseIn(String text) {
    Secrets secrets = this;
    for (Matcher named = NAMED_VALUE.matcher(text); named.find(); ) {
      String name = named.group("name");
      boolean linked = !named.group("link").isBlank() || name.startsWith("-");
      if (linked && namesSecret(name) && !name.startsWith("tokenizer.")) {
        secrets = secrets.and(named.group("value"));
      }
    }
    for (Pattern pattern : CREDENTIALS) {
      for (Matcher found = pattern.matcher(text); found.find(); ) {
        secrets = secrets.and(found.group("value"));
      }
    }
    return secrets;
  }

  public static boolean namesSecret(String flagOrVariable) {
    return SECRET_NAME.matcher(flagOrVariable).find();
  }

  private static String secretValue(List<String> arguments, int index) {
    String argument = arguments.get(index);
    String before = index == 0 ? "" : arguments.get(index - 1);
    if (before.startsWith("-") && !before.contains("=") && namesSecret(before)) {
      return argument;
    }
    // Keys of a model's metadata, such as tokenizer.ggml.add_bos_token, only look secret.
    int equals = argument.startsWith("tokenizer.") ? -1 : argument.indexOf('=');
    // With spaces before the sign, this is a script, and the value ends somewhere inside it.
    return equals > 0
            && argument.lastIndexOf(' ', equals) < 0
            && namesSecret(argument.substring(0, equals))
        ? argument.substring(equals + 1)
        : "";
  }

  public Secrets and(String secret) {
    // --api-key takes a comma-separated list.
    return new Secrets(
        Stream.concat(values.stream(), Arrays.stream(secret.split(",", -1)))
            .filter(value -> value.length() >= SHORTEST_MASKED_IN_TEXT)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList());
  }

  public Secrets and(Secrets others) {
    return and(String.join(",", others.values));
  }

  /** The values, longest first, for code that masks a stream of bytes. */
  public List<String> values() {
    return values;
  }

  public String mask(String text) {
    String masked = text;
    for (String value : values) {
      masked = masked.replace(value, MASK);
    }
    return masked;
  }

  /** The same failure if its message holds no secret; otherwise a masked one, without a cause. */
  public TokenbandException mask(TokenbandException failure) {
    String message = String.valueOf(failure.getMessage());
    String masked = mask(message);
    return masked.equals(message) ? failure : new TokenbandException(masked);
  }

  /** A command line with its secrets masked, however short they are. */
  public List<String> mask(List<String> arguments) {
    List<String> masked = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      String argument = arguments.get(i);
      int secretLength = secretValue(arguments, i).length();
      masked.add(
          secretLength == 0
              ? mask(argument)
              : mask(argument.substring(0, argument.length() - secretLength)) + MASK);
    }
    return masked;
  }

  /** Variables in the order of their names, with their secrets masked. */
  public Map<String, String> mask(Map<String, String> variables) {
    Map<String, String> masked = new TreeMap<>();
    variables.forEach((name, value) -> masked.put(name, namesSecret(name) ? MASK : mask(value)));
    return masked;
  }

  @Override
  public String toString() {
    return values.size() + " secrets";
  }
}
