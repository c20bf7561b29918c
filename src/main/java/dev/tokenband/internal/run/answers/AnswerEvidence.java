package dev.tokenband.internal.run.answers;

import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.AnswerRecord.Allowance;
import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.core.result.AnswerRecord.Place;
import dev.tokenband.internal.server.client.Answer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds two sheets against each other, and against the limit. */
final class AnswerEvidence {

  private final AnswerSheet reference;
  private final AnswerSheet candidate;
  private final AnswerScale scale;
  private final List<Pair> pairs = new ArrayList<>();

  private record Pair(AnswerSheet.Entry expected, Answer found, Divergence divergence) {}

  AnswerEvidence(AnswerSheet reference, AnswerSheet candidate) {
    this.reference = reference;
    this.candidate = candidate;
    scale = new AnswerScale(reference, candidate);
    for (AnswerSheet.Entry entry : reference.entries()) {
      candidate
          .answerTo(entry.place(), entry.question())
          .flatMap(
              found -> scale.between(entry.answer(), found).map(by -> new Pair(entry, found, by)))
          .ifPresent(pairs::add);
    }
  }

  /** With {@code last}, no more answers will come. */
  AnswerRecord judge(AnswerStandard standard, boolean last) {
    Map<Place, MeanDivergence> trials = new EnumMap<>(Place.class);
    for (Place place : List.of(Place.CACHED, Place.BATCH)) {
      List<Divergence> trial = fromItself(place);
      if (trial.size() >= AnswerLimits.FEWEST_ANSWERS) {
        trials.put(place, MeanDivergence.of(trial));
      }
    }
    AnswerLimits limits =
        new AnswerLimits(
            standard.allowance(reference.isOfAnotherModelThan(candidate)),
            standard.plan().maxDivergence(),
            trials,
            reference.experts(),
            scale.basis());
    String obstacle = obstacle(fromItself(Place.CACHED));
    List<AnswerRecord.Figure> figures =
        Stream.of(Place.values())
            .filter(place -> obstacle == null && !in(place).isEmpty())
            .map(place -> figure(place, limits))
            .toList();
    boolean settled =
        last
            || figures.stream().noneMatch(AnswerRecord.Figure::open)
            || figures.stream().anyMatch(each -> each.exceeded() && !each.open());
    return new AnswerRecord(
        standard.against(),
        obstacle == null ? scale.basis() : Basis.NONE,
        limits.allowance(),
        limits.floor().mean(),
        figures,
        worst(figures),
        obstacle == null ? otherTemplate().or(limits::faultOfTheReference).orElse(null) : obstacle,
        settled);
  }

  private @Nullable String obstacle(List<Divergence> repeated) {
    if (pairs.isEmpty()) {
      return "there is no question that both servers answer in a whole reply";
    }
    if (reference.isOfAnotherModelThan(candidate) && otherTemplate().isPresent()) {
      return "the two models have different vocabularies or chat templates";
    }
    return scale.basis() == Basis.TEXT
            && MeanDivergence.of(repeated).mean() > AnswerLimits.BROKEN / 2
        ? "the reference gives no probabilities, and does not repeat its own greedy answers"
        : null;
  }

  private List<Divergence> fromItself(Place place) {
    return reference.entries().stream()
        .filter(entry -> entry.place() == place)
        .flatMap(
            entry ->
                reference
                    .answerTo(Place.SHORT, entry.question())
                    .flatMap(alone -> scale.between(alone, entry.answer()))
                    .stream())
        .toList();
  }

  private List<Pair> in(Place place) {
    return pairs.stream().filter(pair -> pair.expected.place() == place).toList();
  }

  private AnswerRecord.Figure figure(Place place, AnswerLimits limits) {
    List<Divergence> all =
        in(place).stream()
            .map(Pair::divergence)
            .sorted(Comparator.comparingDouble(Divergence::sum))
            .toList();
    MeanDivergence found = MeanDivergence.of(all);
    Double limit = limits.toFail(place, all.size());
    Double atOnce = limits.toPassAtOnce(place, all.size());
    // Where the interval does not decide, the mean does, but never through one answer alone.
    double withoutTheWorst = MeanDivergence.of(all.subList(0, all.size() - 1)).mean();
    // The floor may still rise while the reference has sets to answer.
    boolean floorCounts =
        limits.allowance() == Allowance.ROUNDING && reference.sets() < Examination.MOST_SETS;
    double sureAbove = floorCounts ? AnswerLimits.MOST_ROUNDING : 0;
    int positions = all.stream().mapToInt(Divergence::positions).sum();
    return new AnswerRecord.Figure(
        place,
        found.mean(),
        found.low(),
        found.high(),
        limit,
        scale.basis() != Basis.TEXT
            && place != Place.ENDING
            && withoutTheWorst > limits.rounding(place),
        limit != null && Math.max(found.low(), withoutTheWorst) > limit,
        limit != null
            && atOnce != null
            && found.high() > atOnce
            && found.low() <= Math.max(limit, sureAbove),
        all.size(),
        scale.basis() == Basis.VALUES
            ? null
            : 1 - (double) all.stream().filter(Divergence::parted).count() / positions);
  }

  /** Of the places that fail. Answers whose texts differ are the ones that a reader can judge. */
  private AnswerRecord.@Nullable Worst worst(List<AnswerRecord.Figure> figures) {
    return figures.stream()
        .filter(AnswerRecord.Figure::exceeded)
        .flatMap(figure -> in(figure.place()).stream())
        .max(
            Comparator.comparing((Pair pair) -> pair.divergence.parted())
                .thenComparingDouble(pair -> pair.divergence.sum() / pair.divergence.positions()))
        .map(
            pair ->
                pair.expected.place() == Place.OWN || scale.basis() == Basis.VALUES
                    ? new AnswerRecord.Worst(pair.expected.question(), null, null)
                    : new AnswerRecord.Worst(
                        pair.expected.question(), shown(pair.expected.answer()), shown(pair.found)))
        .orElse(null);
  }

  private static String shown(Answer answer) {
    return switch (answer.ending()) {
      case BY_ITSELF -> answer.text();
      case CUT_OFF -> answer.text() + "...";
      case ERROR -> "(an error with status 500)";
    };
  }

  private Optional<String> otherTemplate() {
    return in(Place.SHORT).stream()
        .map(pair -> List.of(pair.found.promptTokens(), pair.expected.answer().promptTokens()))
        .filter(lengths -> !lengths.contains(0) && !lengths.get(0).equals(lengths.get(1)))
        .findFirst()
        .map(
            lengths ->
                "the same prompt has %s tokens here and %s on the reference, so the chat template or the tokenizer differs"
                    .formatted(lengths.get(0), lengths.get(1)));
  }
}
