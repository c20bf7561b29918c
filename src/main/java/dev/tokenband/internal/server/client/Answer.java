package dev.tokenband.internal.server.client;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a server answered, for comparing and never for timing.
 *
 * @param tokens empty where the server does not list them
 * @param values an embedding or a rerank score, in place of text
 * @param promptTokens 0 where the server does not say
 */
public record Answer(
    String text, List<Token> tokens, List<Double> values, int promptTokens, Ending ending) {
  public static final Answer FAILED = new Answer("", List.of(), List.of(), 0, Ending.ERROR);

  public Answer {
    requireNonNull(text);
    requireNonNull(ending);
    tokens = List.copyOf(tokens);
    values = List.copyOf(values);
  }

  /** Why it ended. */
  public enum Ending {
    BY_ITSELF,
    CUT_OFF,
    ERROR
  }

  /**
   * One chosen token.
   *
   * @param likeliest the log probabilities of the likeliest tokens at its position; empty where the
   *     server gives none, as for a drafted token
   */
  public record Token(String text, Map<String, Double> likeliest) {
    public Token {
      requireNonNull(text);
      likeliest = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(likeliest)));
    }
  }

  public static Answer ofValues(List<Double> values, int promptTokens) {
    return new Answer("", List.of(), values, promptTokens, Ending.BY_ITSELF);
  }
}
