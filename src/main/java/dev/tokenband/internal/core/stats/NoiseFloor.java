package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import java.util.EnumMap;
import java.util.Map;

/**
 * Some figures are about 0 on a healthy server, where the ratio of two of them is all noise.
 * Comparisons, baselines and sweeps count such a figure as at least its floor.
 */
public final class NoiseFloor {
  private static final Map<Metric, Double> FLOORS =
      new EnumMap<>(Map.of(Metric.RSS_GROWTH_MIB, 4.0, Metric.IDLE_CPU, 0.05));

  private NoiseFloor() {}

  /** In the metric's unit; 0 where it needs none. */
  public static double of(Metric metric) {
    return FLOORS.getOrDefault(metric, 0.0);
  }

  public static double raise(Metric metric, double figure) {
    return Math.max(of(metric), figure);
  }
}
