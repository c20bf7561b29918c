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
import org.apache.commons.statistics.descriptive.StandardDeviation;

/**
 * What single starts say about candidates, where loads are too dear to compare every one of them.
 */
final class FirstLooks {
  private final Metric metric;
  // For each set of flags, the logarithm of its cost at each look. Controls add to the incumbent's.
  private final Map<List<String>, List<Double>> costs = new HashMap<>();
  private double quickestLoadSeconds = Double.POSITIVE_INFINITY;

  FirstLooks(Metric metric) {
    this.metric = metric;
  }

  void add(List<String> flags, Trial trial) {
    if (!trial.samples().isEmpty()) {
      quickestLoadSeconds = Math.min(quickestLoadSeconds, trial.loadSeconds());
      costs.computeIfAbsent(flags, key -> new ArrayList<>()).add(cost(trial));
    }
  }

  /** For a sweep that starts over on a faster machine. */
  void forget() {
    costs.clear();
  }

  boolean loadsAreDear() {
    return Double.isFinite(quickestLoadSeconds) && Regime.isDear(2 * quickestLoadSeconds);
  }

  double cost(Trial trial) {
    return PairedCosts.logRatio(metric, PairedCosts.mean(metric, trial.samples()), 1);
  }

  /** How much faster it looked than those flags usually do, as a fraction. */
  double gain(Trial trial, List<String> rivalFlags) {
    return Math.expm1(Samples.median(requireNonNull(costs.get(rivalFlags))) - cost(trial));
  }

  /**
   * Whether a comparison could find a gain worth having. The more that starts scatter, the more
   * candidates get one.
   */
  boolean isPromising(Trial trial, List<String> rivalFlags) {
    double worthHaving = CandidateComparisons.DETECT;
    double ownSpread =
        spread(
            trial.samples().stream().map(value -> PairedCosts.logRatio(metric, value, 1)).toList());
    double scatter =
        costs.values().stream().mapToDouble(FirstLooks::spread).reduce(ownSpread, Math::max);
    return trial.disturbance() != null
        || gain(trial, rivalFlags)
            >= Math.min(worthHaving / 2, worthHaving - 2 * Math.sqrt(2) * scatter);
  }

  private static double spread(List<Double> values) {
    return values.size() < 2
        ? 0
        : StandardDeviation.of(values.stream().mapToDouble(x -> x).toArray()).getAsDouble();
  }
}
