package dev.tokenband.internal.results.report;

import dev.tokenband.internal.support.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** A linear axis between round numbers, {@code step} apart. */
record AxisScale(double low, double high, double step) {
  private static final double[] ROUND = {1, 2, 5, 10};
  private static final int STEPS_FROM_ZERO = 5;
  // A fitted axis has finer steps, so that a small change fills more of the chart.
  private static final int STEPS_FITTED = 7;
  private static final double LARGEST = 1e15;

  /** The axis that holds zero and every finite one of the values. */
  static AxisScale covering(DoubleStream values) {
    return fitting(DoubleStream.concat(DoubleStream.of(0), values), STEPS_FROM_ZERO);
  }

  /** The axis that holds just the finite ones of the values. */
  static AxisScale fitting(DoubleStream values) {
    return fitting(values, STEPS_FITTED);
  }

  private static AxisScale fitting(DoubleStream values, int mostSteps) {
    DoubleSummaryStatistics range =
        values.filter(value -> Math.abs(value) < LARGEST).summaryStatistics();
    double span = range.getMax() - range.getMin();
    if (span < 1 / LARGEST) {
      return new AxisScale(0, 1, 0.5);
    }
    double magnitude = Math.pow(10, Math.floor(Math.log10(span / mostSteps)));
    double step =
        Arrays.stream(ROUND)
            .map(factor -> factor * magnitude)
            .filter(candidate -> candidate * mostSteps >= span)
            .findFirst()
            .orElse(10 * magnitude);
    return new AxisScale(
        Math.floor(range.getMin() / step) * step, Math.ceil(range.getMax() / step) * step, step);
  }

  /** From 0 to 100. A value off the axis stops at its end. */
  double at(double value) {
    return 100 * share(value, low, high);
  }

  /** Where a value lies between two others, from 0 to 1; halfway if they are the same. */
  static double share(double value, double from, double to) {
    double share = (value - from) / (to - from);
    return Double.isNaN(share) ? 0.5 : Math.max(0, Math.min(1, share));
  }

  List<Double> ticks() {
    return LongStream.rangeClosed(Math.round(low / step), Math.round(high / step))
        .mapToObj(index -> index * step)
        .toList();
  }

  /** An edge or tick in few characters: 0.3, 127.8, 20k. */
  static String label(double value) {
    if (Math.abs(value) >= 1e6) {
      return label(value / 1e6) + "M";
    }
    if (Math.abs(value) >= 1e4) {
      return label(value / 1e3) + "k";
    }
    return Numbers.plain(BigDecimal.valueOf(value).round(new MathContext(5)).doubleValue());
  }
}
