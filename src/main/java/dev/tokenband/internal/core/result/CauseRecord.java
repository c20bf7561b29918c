package dev.tokenband.internal.core.result;

import dev.tokenband.Metric;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a search for the cause of a regression found.
 *
 * @param metric null where the symptom has no figure, as with wrong answers
 * @param builds those that were tried, from the good end to the bad one; empty where only settings
 *     were searched
 * @param doubt what was left open, and why
 * @param loads those of this run's search, without the comparison before it
 */
public record CauseRecord(
    String subject,
    @Nullable Metric metric,
    List<Build> builds,
    List<Culprit> culprits,
    @Nullable String doubt,
    int loads)
    implements ReceiptSection {

  /**
   * One build that was tried.
   *
   * @param place its number among all builds of the range, from 0
   * @param figures one for each start; without a metric, 1 where the symptom showed and else 0
   * @param skipped why it gave no figure
   */
  public record Build(String name, int place, List<Double> figures, @Nullable String skipped) {}

  /**
   * Two neighbours between which the loss appears.
   *
   * @param untested the builds in between, none of which gave a figure
   * @param slowdown as in a comparison
   * @param share of the whole loss
   */
  public record Culprit(
      String lastGood,
      String firstBad,
      List<String> untested,
      Measured slowdown,
      double share,
      List<String> differences,
      Explanation explanation) {}

  /**
   * What the settings have to do with a culprit.
   *
   * @param tried how many settings differed
   * @param causes groups of settings that hurt only together; most have one
   * @param remedy such as "with -fa off"
   * @param recovered the share of the whole loss that the remedy brings back on the bad end
   * @param complete false if noise or failing starts left a part of the settings untried
   */
  public record Explanation(
      int tried,
      List<List<String>> causes,
      @Nullable String remedy,
      @Nullable Measured recovered,
      boolean complete) {}

  /** A fraction with its 99% interval. */
  public record Measured(double value, double low, double high) {}

  /** The one with the largest share. */
  public Optional<Culprit> main() {
    return culprits.stream().max(Comparator.comparingDouble(Culprit::share));
  }
}
