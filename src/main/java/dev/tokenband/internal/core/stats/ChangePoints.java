package dev.tokenband.internal.core.stats;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Finds the steps in a series by the method of Apache Otava: E-Divisive proposes splits within
 * overlapping windows, and a t-test keeps or drops them.
 */
public final class ChangePoints {
  private static final int WINDOW = 50;

  // With Otava's defaults, 0.001 and 0, one steady history of 100 runs in eight gets a mark.
  private static final double P_VALUE = 0.00002;
  private static final double LEAST_CHANGE = 0.02;

  /** A window sees only part of the evidence, so it proposes at this far looser level. */
  private static final double PROPOSING_P_VALUE = 0.01;

  private final double[] values;

  /**
   * One step, with the means between it and its neighbours.
   *
   * @param index of the first value after it
   */
  public record Step(int index, double before, double after, double pValue) {
    double size() {
      return Math.max(Math.abs(after / before - 1), Math.abs(before / after - 1));
    }
  }

  record Split(int index, double q) {}

  ChangePoints(double[] values) {
    this.values = values;
  }

  /** In order. The values must be finite. */
  public static List<Step> in(double[] values) {
    ChangePoints series = new ChangePoints(values);
    TreeSet<Integer> proposed = new TreeSet<>(List.of(0, values.length));
    for (int start = 0; start < values.length; ) {
      NavigableSet<Integer> found = series.propose(start, Math.min(start + WINDOW, values.length));
      proposed.addAll(found);
      start = Math.max(start + WINDOW / 2, found.isEmpty() ? 0 : found.last());
    }
    return series.confirm(proposed);
  }

  private NavigableSet<Integer> propose(int start, int end) {
    TreeSet<Integer> edges = new TreeSet<>(List.of(start, end));
    while (true) {
      Optional<Split> best =
          edges.headSet(end).stream()
              .flatMap(from -> bestSplit(from, requireNonNull(edges.higher(from))).stream())
              .max(Comparator.comparingDouble(Split::q));
      if (best.isEmpty() || stepAt(best.get().index(), edges).pValue() > PROPOSING_P_VALUE) {
        return edges.subSet(start, false, end, false);
      }
      edges.add(best.get().index());
    }
  }

  /** Drops the weakest step until all that are left are both certain and large. */
  private List<Step> confirm(NavigableSet<Integer> edges) {
    while (true) {
      List<Step> steps =
          edges.stream()
              .filter(index -> index > 0 && index < values.length)
              .map(index -> stepAt(index, edges))
              .toList();
      Optional<Step> weakest =
          steps.stream()
              .filter(step -> step.pValue() > P_VALUE)
              .max(Comparator.comparingDouble(Step::pValue))
              .or(
                  () ->
                      steps.stream()
                          .filter(step -> step.size() < LEAST_CHANGE)
                          .min(Comparator.comparingDouble(Step::size)));
      if (weakest.isEmpty()) {
        return steps;
      }
      edges.remove(weakest.get().index());
    }
  }

  /** Over every X that starts at {@code from}, and every Y that follows it. */
  Optional<Split> bestSplit(int from, int to) {
    Split best = null;
    double withinX = 0;
    for (int split = from + 1; split < to; split++) {
      withinX += distances(split - 1, from, split - 1);
      double withinY = 0;
      double across = 0;
      for (int last = split; last < to; last++) {
        withinY += distances(last, split, last);
        across += distances(last, from, split);
        double n = split - from;
        double m = last + 1.0 - split;
        double q =
            2
                / (n + m)
                * (across - m / Math.max(1, n - 1) * withinX - n / Math.max(1, m - 1) * withinY);
        if (best == null || q > best.q()) {
          best = new Split(split, q);
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private double distances(int index, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += Math.abs(values[index] - values[i]);
    }
    return sum;
  }

  /** A pooled two-sided t-test. Like Otava's, it takes deviations with the divisor n. */
  private Step stepAt(int index, NavigableSet<Integer> edges) {
    double[] x = Arrays.copyOfRange(values, requireNonNull(edges.lower(index)), index);
    double[] y = Arrays.copyOfRange(values, index, requireNonNull(edges.higher(index)));
    double before = Mean.of(x).getAsDouble();
    double after = Mean.of(y).getAsDouble();
    int freedom = x.length + y.length - 2;
    if (freedom == 0 || before == after) {
      return new Step(index, before, after, 1);
    }
    double pooled = (squares(x) + squares(y)) / freedom;
    double t = Math.abs(after - before) / Math.sqrt(pooled * (1.0 / x.length + 1.0 / y.length));
    return new Step(index, before, after, 2 * TDistribution.of(freedom).survivalProbability(t));
  }

  private static double squares(double[] part) {
    return (part.length - 1) * Variance.of(part).setBiased(true).getAsDouble();
  }
}
