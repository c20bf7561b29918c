package dev.tokenband.internal.run.sweep;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.core.stats.Regime;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * What single starts say about candidates, where loads are too dear to compare every one of them.
 */
final class FirstLooks {
  private static final int MOST_LOOKS = 3;
  private static final double STANDARD_ERRORS = 2;

  private final Metric metric;
  // Controls add to the incumbent's.
  private final Map<List<String>, List<Trial>> looks = new HashMap<>();
  private double quickestLoadSeconds = Double.POSITIVE_INFINITY;

  /** What a candidate is worth after its looks so far. */
  enum Worth {
    NOTHING,
    ANOTHER_LOOK,
    A_COMPARISON
  }

  FirstLooks(Metric metric) {
    this.metric = metric;
  }

  void add(List<String> flags, Trial trial) {
    if (!trial.samples().isEmpty()) {
      quickestLoadSeconds = Math.min(quickestLoadSeconds, trial.loadSeconds());
      looks.computeIfAbsent(flags, key -> new ArrayList<>()).add(trial);
    }
  }

  /** For a sweep that starts over on a faster machine. */
  void forget() {
    looks.clear();
  }

  boolean loadsAreDear() {
    return Double.isFinite(quickestLoadSeconds) && Regime.isDear(2 * quickestLoadSeconds);
  }

  double cost(Trial trial) {
    return PairedCosts.logRatio(metric, PairedCosts.mean(metric, trial.samples()), 1);
  }

  /** How much faster those flags looked than their rival usually does, as a fraction. */
  double gain(List<String> flags, List<String> rival) {
    return Math.expm1(Samples.median(costs(rival)) - Samples.median(costs(flags)));
  }

  /**
   * A look takes one load and a comparison at least five, so a doubtful candidate gets more looks
   * first.
   */
  Worth worth(List<String> flags, List<String> rival) {
    double wanted = CandidateComparisons.DETECT;
    double gain = gain(flags, rival);
    double margin =
        STANDARD_ERRORS
            * scatter(flags)
            * Math.sqrt(1.0 / costs(flags).size() + 1.0 / costs(rival).size());
    if (!undisturbed(flags).isEmpty() && gain < Math.min(wanted / 2, wanted - margin)) {
      return Worth.NOTHING;
    }
    return gain >= Math.max(wanted / 2, margin) || all(flags).size() >= MOST_LOOKS
        ? Worth.A_COMPARISON
        : Worth.ANOTHER_LOOK;
  }

  /**
   * How far starts of the same flags lie apart: at least as far as this candidate's runs explain.
   */
  private double scatter(List<String> flags) {
    double pooled =
        looks.keySet().stream()
                .map(this::costs)
                .mapToDouble(group -> variance(group) * (group.size() - 1))
                .sum()
            / Math.max(1, repeats());
    double ofRuns =
        usable(flags).stream()
            .mapToDouble(
                look ->
                    variance(
                            look.samples().stream()
                                .map(value -> PairedCosts.logRatio(metric, value, 1))
                                .toList())
                        / look.samples().size())
            .average()
            .orElseThrow();
    return Math.sqrt(Math.max(pooled, ofRuns));
  }

  private int repeats() {
    return looks.keySet().stream().mapToInt(flags -> usable(flags).size() - 1).sum();
  }

  /** As logarithms. */
  private List<Double> costs(List<String> flags) {
    return usable(flags).stream().map(this::cost).toList();
  }

  private List<Trial> usable(List<String> flags) {
    List<Trial> quiet = undisturbed(flags);
    return quiet.isEmpty() ? all(flags) : quiet;
  }

  private List<Trial> undisturbed(List<String> flags) {
    return all(flags).stream().filter(look -> look.disturbance() == null).toList();
  }

  private List<Trial> all(List<String> flags) {
    return requireNonNull(looks.get(flags));
  }

  private static double variance(List<Double> values) {
    return values.size() < 2
        ? 0
        : Variance.of(values.stream().mapToDouble(x -> x).toArray()).getAsDouble();
  }
}
