package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.Question;
import java.util.Map;

/**
 * A comparison as a test declares it.
 *
 * @param reference complete: what it left out is already taken from the server under test
 * @param referenceWorkload the test's own, but for the request fields
 * @param against the reference in words, such as "release 8646"
 * @param starts the least number of each side; 0 for as few as the rule needs
 * @param budgetSeconds 0 to scale it to the workload
 * @param naming how much of the reference the test names
 * @param explain whether the cause of a regression is to be found
 */
public record ComparisonPlan(
    ServerPlan reference,
    WorkloadPlan referenceWorkload,
    String against,
    Map<Metric, Question> questions,
    int budgetSeconds,
    int starts,
    AnswerPlan answers,
    Naming naming,
    boolean explain) {
  /**
   * {@code SETTINGS} are flags, variables, a model or request fields. {@code BUILD} is a release,
   * an image, a command or a URL.
   */
  public enum Naming {
    NOTHING,
    SETTINGS,
    BUILD,
    OWN_BINARY
  }
}
