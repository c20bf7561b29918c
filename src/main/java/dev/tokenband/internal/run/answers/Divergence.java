package dev.tokenband.internal.run.answers;

import dev.tokenband.internal.server.client.Answer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far two answers to one prompt are apart, up to and with their first different token. So far
 * both servers judged the same text.
 *
 * @param sum over the positions
 * @param parted whether the answers went different ways
 */
record Divergence(double sum, int positions, boolean parted) {
  /** The most that one position counts, so that no probability of 0 makes a mean infinite. */
  static final double MOST = 10;

  /** The least regret of a token that is not among the likeliest. Rounding never picks one. */
  private static final double UNLISTED = 2;

  private static final int CHARACTERS_PER_TOKEN = 4;

  static final Divergence FAILURE = new Divergence(MOST, 1, true);

  /**
   * The Kullback-Leibler divergence where both list probabilities, and else the regret.
   *
   * @param plainChoices whether the reference always takes its likeliest token. A penalty or a
   *     grammar would hide how close its choice was.
   */
  static Divergence ofTokens(Answer reference, Answer other, boolean plainChoices) {
    int shared = Math.min(reference.tokens().size(), other.tokens().size());
    double sum = 0;
    for (int i = 0; i < shared; i++) {
      Answer.Token expected = reference.tokens().get(i);
      Answer.Token found = other.tokens().get(i);
      if (!expected.text().equals(found.text())) {
        return new Divergence(sum + atAParting(expected, found, plainChoices), i + 1, true);
      }
      sum += kullbackLeibler(expected.likeliest(), found.likeliest());
    }
    Answer longer = reference.tokens().size() > shared ? reference : other;
    Answer shorter = reference.tokens().size() > shared ? other : reference;
    if (longer.tokens().size() == shared || shorter.ending() == Answer.Ending.CUT_OFF) {
      return new Divergence(sum, shared, false);
    }
    // One ended here, and the end was at best the other's second choice.
    return new Divergence(sum + lead(longer.tokens().get(shared)), shared + 1, true);
  }

  private static double atAParting(
      Answer.Token expected, Answer.Token found, boolean plainChoices) {
    if (expected.likeliest().isEmpty()) {
      return regret(found, expected.text(), plainChoices);
    }
    double regret = regret(expected, found.text(), plainChoices);
    if (found.likeliest().isEmpty()) {
      return regret;
    }
    double divergence = kullbackLeibler(expected.likeliest(), found.likeliest());
    // Probabilities are taken before the samplers, so they do not show a fault in those.
    return isLikeliest(found) && expected.likeliest().containsKey(found.text())
        ? divergence
        : Math.max(divergence, regret);
  }

  static boolean isLikeliest(Answer.Token token) {
    return token.likeliest().values().stream()
        .allMatch(
            each -> each <= token.likeliest().getOrDefault(token.text(), Double.NEGATIVE_INFINITY));
  }

  /** How much less likely the judge finds that token than its own. */
  private static double regret(Answer.Token judge, String token, boolean plainChoices) {
    Map<String, Double> listed = judge.likeliest();
    Double own = listed.get(judge.text());
    if (own == null) {
      return 0;
    }
    Double other = listed.get(token);
    if (other == null) {
      return Math.min(MOST, Math.max(UNLISTED, own - Collections.min(listed.values())));
    }
    return plainChoices ? Math.min(MOST, Math.max(0, own - other)) : 0;
  }

  private static double lead(Answer.Token token) {
    List<Double> ranked =
        token.likeliest().values().stream().sorted(Comparator.reverseOrder()).toList();
    return ranked.size() < 2 ? 0 : Math.min(MOST, ranked.get(0) - ranked.get(1));
  }

  /**
   * Over the tokens that the first lists, and one bucket for the rest. A token that the second does
   * not list is at most as likely as its last.
   */
  private static double kullbackLeibler(Map<String, Double> first, Map<String, Double> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return 0;
    }
    double last = Collections.min(second.values());
    double sum = 0;
    double firstRest = 1;
    double secondRest = 1;
    for (Map.Entry<String, Double> token : first.entrySet()) {
      double p = token.getValue();
      double q = second.getOrDefault(token.getKey(), Math.min(p, last));
      sum += Math.exp(p) * (p - q);
      firstRest -= Math.exp(p);
      secondRest -= Math.exp(q);
    }
    if (firstRest > 0) {
      // Log probabilities are rounded, which leaves nothing known of a rest this small.
      sum += firstRest * Math.log(Math.max(firstRest, 1e-4) / Math.max(secondRest, 1e-4));
    }
    return Math.min(MOST, Math.max(0, sum));
  }

  /** Each parting counts 1, so the mean is the share of tokens that differ. */
  static Divergence ofText(Answer reference, Answer other) {
    int at = Arrays.mismatch(reference.text().toCharArray(), other.text().toCharArray());
    boolean parted =
        at >= 0
            && Stream.of(reference, other)
                .noneMatch(
                    each ->
                        each.text().length() == at
                            && each.ending() == Answer.Ending.CUT_OFF
                            && at > 0);
    int agreed = at < 0 ? reference.text().length() : at;
    return reference.text().isEmpty() && !parted
        ? new Divergence(0, 0, false)
        : new Divergence(parted ? 1 : 0, agreed / CHARACTERS_PER_TOKEN + 1, parted);
  }

  /**
   * Their squared distance, as a share of the {@code variance} among results for different inputs.
   */
  static Divergence ofValues(Answer reference, Answer other, double variance) {
    if (reference.values().size() != other.values().size()) {
      return FAILURE;
    }
    double distance = squaredDistance(reference, other);
    return new Divergence(distance == 0 ? 0 : Math.min(MOST, distance / variance), 1, false);
  }

  static double squaredDistance(Answer one, Answer other) {
    return IntStream.range(0, Math.min(one.values().size(), other.values().size()))
        .mapToDouble(i -> Math.pow(one.values().get(i) - other.values().get(i), 2))
        .sum();
  }
}
