package dev.tokenband.internal.run.answers;

import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.AnswerRecord.Allowance;

/**
 * What answers are held to.
 *
 * @param against the reference in words
 * @param onlyTheBuildDiffers then nobody chose to trade precision
 */
public record AnswerStandard(AnswerPlan plan, String against, boolean onlyTheBuildDiffers) {

  Allowance allowance(boolean otherModel) {
    if (!Double.isNaN(plan.maxDivergence())) {
      return Allowance.DECLARED;
    }
    if (plan.declared() || onlyTheBuildDiffers) {
      return Allowance.ROUNDING;
    }
    return otherModel ? Allowance.ANYTHING : Allowance.ALL_BUT_BROKEN;
  }
}
