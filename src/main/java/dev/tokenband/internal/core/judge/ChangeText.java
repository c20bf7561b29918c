package dev.tokenband.internal.core.judge;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;

/** A relative change in words that fit the metric. */
public final class ChangeText {
  private ChangeText() {}

  /** Such as "5%" or "12.5%". */
  public static String limit(double size) {
    return Numbers.plain(Math.round(size * 1e4) / 100.0) + "%";
  }

  /** Such as "7.9% slower", "12.0% less" or "16.4 times faster". Negative is better. */
  public static String of(Metric metric, double slowdown, int decimals) {
    double factor = metric.higherIsBetter() ? 1 - slowdown : 1 + slowdown;
    String size =
        factor >= 2
            ? Numbers.fixed(factor, 1) + " times"
            : Numbers.percent(Math.abs(slowdown), decimals);
    if (metric.unit().equals("ms") || metric.unit().endsWith("/s")) {
      return size + (slowdown < 0 ? " faster" : " slower");
    }
    return size + (factor < 1 ? " less" : " more");
  }
}
