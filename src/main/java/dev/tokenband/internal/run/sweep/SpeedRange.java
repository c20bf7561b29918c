package dev.tokenband.internal.run.sweep;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the incumbent gives on an unchanged machine: the range of its runs, as speeds, so that more
 * is better for every metric. Controls never move it, or a slow drift would take it along.
 *
 * @param seconds how long one trial takes
 */
record SpeedRange(
    Metric metric, double slowest, double fastest, @Nullable Double vramMib, double seconds) {
  /** Unpaired runs on a shared host differ by up to 1.7 times, with nothing to show for it. */
  private static final double BEYOND_NOISE = 2;

  private static final double SLOWED = 1.25;
  private static final double VRAM_SLACK_MIB = 512;

  static SpeedRange of(Metric metric, Trial trial) {
    DoubleSummaryStatistics speeds = speeds(metric, trial);
    return new SpeedRange(
        metric, speeds.getMin(), speeds.getMax(), trial.vramMib(), trial.seconds());
  }

  /**
   * The range of a challenger that won by that gain. It also covers this range moved by the gain,
   * since the challenger's own runs may have been lucky ones.
   */
  SpeedRange succeededBy(Trial trial, double gain) {
    SpeedRange own = of(metric, trial);
    return new SpeedRange(
        metric,
        Math.min(own.slowest, slowest * (1 + gain)),
        Math.max(own.fastest, fastest * (1 + gain)),
        own.vramMib,
        own.seconds);
  }

  boolean isFarAheadOf(double value) {
    return convert(metric, value) * BEYOND_NOISE < slowest;
  }

  boolean isFarBehind(Trial control) {
    return !control.samples().isEmpty()
        && speeds(metric, control).getMin() > fastest * BEYOND_NOISE;
  }

  /** How a control shows that the machine has changed, if it does. */
  Optional<String> changeIn(Trial control) {
    if (control.samples().isEmpty()) {
      Verdict miss = control.miss();
      return Optional.of(
          "the control failed: " + (miss == null ? control.failure() : miss.message()));
    }
    List<String> changes = new ArrayList<>();
    DoubleSummaryStatistics now = speeds(metric, control);
    if (now.getMax() * SLOWED < slowest) {
      changes.add(shift(now.getMax(), slowest));
    } else if (isFarBehind(control)) {
      changes.add(shift(now.getMin(), fastest));
    }
    Double vramNow = control.vramMib();
    if (vramNow != null && vramMib != null && vramNow > vramMib + VRAM_SLACK_MIB) {
      changes.add(
          "their VRAM rose from "
              + Numbers.fixed(vramMib, 0)
              + " to "
              + Numbers.fixed(vramNow, 0)
              + " MiB");
    }
    return changes.isEmpty() ? Optional.empty() : Optional.of(String.join(", and ", changes));
  }

  /** A gain that harms no paired decision, but that a reader of the values should know of. */
  Optional<String> speedUpIn(Trial control) {
    double now = speeds(metric, control).getMin();
    return now > fastest * SLOWED
        ? Optional.of("the machine is faster now: " + shift(now, fastest))
        : Optional.empty();
  }

  private String shift(double now, double before) {
    return "the same flags gave "
        + Numbers.fixed(convert(metric, before), 2)
        + " "
        + metric.unit()
        + ", then "
        + Numbers.fixed(convert(metric, now), 2);
  }

  private static DoubleSummaryStatistics speeds(Metric metric, Trial trial) {
    return trial.samples().stream()
        .mapToDouble(value -> convert(metric, value))
        .summaryStatistics();
  }

  /** From a value to a speed, and back. */
  private static double convert(Metric metric, double value) {
    return metric.higherIsBetter() ? value : 1 / value;
  }
}
