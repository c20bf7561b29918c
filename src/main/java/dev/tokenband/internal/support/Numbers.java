package dev.tokenband.internal.support;

import java.math.BigDecimal;
import java.util.Locale;

/** Numbers as text, the same in every locale. */
public final class Numbers {
  private Numbers() {}

  public static String fixed(double value, int decimals) {
    // Adding 0.0 turns -0.0 into 0.0.
    return String.format(Locale.ROOT, "%." + decimals + "f", value + 0.0);
  }

  /** As a user would have typed it: 31, 127.8. */
  public static String plain(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }

  /** A fraction as a percentage: 0.079 with one decimal is 7.9%. */
  public static String percent(double fraction, int decimals) {
    return fixed(fraction * 100, decimals) + "%";
  }

  /** A rough length of time: 12 s, 4 min, 1.5 h. */
  public static String duration(double seconds) {
    if (seconds < 120) {
      return fixed(seconds, 0) + " s";
    }
    return seconds < 7200 ? fixed(seconds / 60, 0) + " min" : fixed(seconds / 3600, 1) + " h";
  }

  /** Such as "1 start" or "4 starts". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  public static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
