package dev.tokenband.internal.run.answers;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.result.AnswerRecord.Allowance;
import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.core.result.AnswerRecord.Place;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The divergence that each place may have.
 *
 * @param trials how far the reference is from itself, with the arithmetic in another order
 * @param experts as in {@link AnswerSheet}
 */
record AnswerLimits(
    Allowance allowance,
    double declared,
    Map<Place, MeanDivergence> trials,
    @Nullable Boolean experts,
    Basis basis) {
  /**
   * About twice what the coarsest 4-bit weights cost a small model. Of text: every second token.
   */
  static final double BROKEN = 0.5;

  /**
   * No floor lifts the limit higher. One that is itself higher is a fault, and excuses only its own
   * place.
   */
  static final double MOST_ROUNDING = 0.3;

  /** About three times what other kernels or 8-bit weights change, and a third of a 4-bit cache. */
  private static final double LEAST_ROUNDING = 0.01;

  /** Another build changes all of the arithmetic, and the floor's trials only a part. */
  private static final double FLOORS = 4;

  /** In a mixture of experts, each token of a long prompt is a chance to pick another expert. */
  private static final double FLOORS_AT_DEPTH = 8;

  /** A last bit may pick another expert. That is rare enough for the floor's trials to miss it. */
  private static final double LEAST_FLOOR_OF_EXPERTS = 0.015;

  /** Fewer answers than this can show only what is broken. */
  static final int FEWEST_ANSWERS = 4;

  /** Of the trial that changed most, since some kernels give the same bits in any order. */
  MeanDivergence floor() {
    return trials.values().stream()
        .filter(trial -> trial.mean() <= MOST_ROUNDING)
        .max(Comparator.comparingDouble(MeanDivergence::mean))
        .orElse(MeanDivergence.NONE);
  }

  Optional<String> faultOfTheReference() {
    return trials.entrySet().stream()
        .filter(trial -> trial.getValue().mean() > MOST_ROUNDING)
        .findFirst()
        .map(
            trial ->
                "the reference itself gives other answers %s (divergence %s)"
                    .formatted(
                        trial.getKey().words(), AnswerJudge.number(trial.getValue().mean())));
  }

  /** What fails, however unsure the floor is. Null where nothing is judged. */
  @Nullable Double toFail(Place place, int answers) {
    return limit(place, answers, floor().high());
  }

  /** What passes without more questions. */
  @Nullable Double toPassAtOnce(Place place, int answers) {
    return limit(place, answers, floor().mean());
  }

  double rounding(Place place) {
    return Math.max(rounding(place, floor().high()), unsteadiness(place));
  }

  /** Where the reference does not repeat itself, an unchanged server would not repeat it either. */
  private double unsteadiness(Place place) {
    return FLOORS * trials.getOrDefault(place, MeanDivergence.NONE).mean();
  }

  private @Nullable Double limit(Place place, int answers, double floorValue) {
    if (allowance == Allowance.ANYTHING) {
      return null;
    }
    double limit =
        switch (allowance) {
          case DECLARED -> declared;
          case ROUNDING -> rounding(place, floorValue);
          default -> BROKEN;
        };
    boolean coarse = place == Place.ENDING || answers < FEWEST_ANSWERS || basis == Basis.TEXT;
    return Math.max(Math.max(limit, coarse ? BROKEN : 0), unsteadiness(place));
  }

  private double rounding(Place place, double floorValue) {
    // Trials that changed nothing say nothing about a model whose kind is not known.
    boolean mayFlip = experts == null ? floor().mean() == 0 : experts;
    double floors = place == Place.DEPTH || place == Place.OWN ? FLOORS_AT_DEPTH : FLOORS;
    double least = Math.max(LEAST_ROUNDING, mayFlip ? floors * LEAST_FLOOR_OF_EXPERTS : 0);
    return Math.min(MOST_ROUNDING, Math.max(least, floors * floorValue));
  }
}
