package dev.tokenband.internal.run.answers;

import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.server.client.Answer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks the best measure that two servers' answers allow, and takes it. */
final class AnswerScale {
  /** Below this share of positions with probabilities, a server counts as giving none. */
  private static final double MOSTLY = 0.9;

  private final Basis basis;
  private final boolean plainChoices;
  private final double variance;

  AnswerScale(AnswerSheet reference, AnswerSheet candidate) {
    List<Answer> expected = answers(reference).toList();
    int listing =
        (int) Stream.of(reference, candidate).filter(AnswerScale::listsProbabilities).count();
    if (expected.stream().anyMatch(answer -> !answer.values().isEmpty())) {
      basis = Basis.VALUES;
    } else if (listing == 0 || !spellAlike(reference, candidate)) {
      basis = Basis.TEXT;
    } else {
      basis = listing == 2 ? Basis.BOTH_SIDES : Basis.ONE_SIDE;
    }
    plainChoices =
        tokens(listsProbabilities(reference) ? reference : candidate)
            .allMatch(Divergence::isLikeliest);
    variance =
        expected.stream()
            .flatMapToDouble(
                one ->
                    expected.stream()
                        .mapToDouble(other -> Divergence.squaredDistance(one, other) / 2))
            .average()
            .orElse(0);
  }

  private static Stream<Answer> answers(AnswerSheet sheet) {
    return sheet.entries().stream()
        .map(AnswerSheet.Entry::answer)
        .filter(answer -> !answer.equals(Answer.FAILED));
  }

  private static Stream<Answer.Token> tokens(AnswerSheet sheet) {
    return answers(sheet).flatMap(answer -> answer.tokens().stream());
  }

  private static boolean listsProbabilities(AnswerSheet sheet) {
    return tokens(sheet).mapToInt(token -> token.likeliest().isEmpty() ? 0 : 1).average().orElse(0)
        >= MOSTLY;
  }

  /** Whether both list tokens, and the same ones for the same text. */
  private static boolean spellAlike(AnswerSheet reference, AnswerSheet candidate) {
    int lead = 0;
    for (AnswerSheet.Entry entry : reference.entries()) {
      Answer one = entry.answer();
      Answer other = candidate.answerTo(entry.place(), entry.question()).orElse(Answer.FAILED);
      if (!one.text().isEmpty() && one.text().equals(other.text())) {
        lead += spelling(one).equals(spelling(other)) ? 1 : -1;
      }
    }
    return lead >= 0
        && Stream.of(reference, candidate).allMatch(sheet -> tokens(sheet).findAny().isPresent());
  }

  private static List<String> spelling(Answer answer) {
    return answer.tokens().stream()
        .map(Answer.Token::text)
        .filter(text -> !text.isEmpty())
        .toList();
  }

  Basis basis() {
    return basis;
  }

  /** Empty where the two say nothing, such as where the reference failed. */
  Optional<Divergence> between(Answer reference, Answer other) {
    if (reference.equals(Answer.FAILED)) {
      return Optional.empty();
    }
    if (other.equals(Answer.FAILED)) {
      return Optional.of(basis == Basis.TEXT ? new Divergence(1, 1, true) : Divergence.FAILURE);
    }
    Divergence found =
        switch (basis) {
          case VALUES -> Divergence.ofValues(reference, other, variance);
          case TEXT, NONE -> Divergence.ofText(reference, other);
          case BOTH_SIDES, ONE_SIDE -> Divergence.ofTokens(reference, other, plainChoices);
        };
    return Optional.of(found).filter(divergence -> divergence.positions() > 0);
  }
}
