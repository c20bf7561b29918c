package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.TokenbandException;

/**
 * What a test asks of its answers.
 *
 * @param declared whether it has {@code @ExpectSameAnswers}
 * @param maxDivergence NaN where it names none
 */
public record AnswerPlan(boolean declared, double maxDivergence) {
  public static final AnswerPlan USUAL = new AnswerPlan(false, Double.NaN);

  public AnswerPlan {
    if (maxDivergence < 0) {
      throw new TokenbandException(
          "@ExpectSameAnswers maxDivergence is %s. Give 0 or more, such as 0.05, or leave it out."
              .formatted(maxDivergence));
    }
  }

  public boolean comparesAnswers() {
    return !Double.isInfinite(maxDivergence);
  }
}
