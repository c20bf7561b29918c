package dev.tokenband.internal.host.telemetry;

import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on readings that may be absent. Absent never turns into 0. */
final class ReadingMath {
  private ReadingMath() {}

  /** How much a running total grew. */
  static @Nullable Double growth(@Nullable Number from, @Nullable Number to) {
    return from == null || to == null ? null : Math.max(0, to.doubleValue() - from.doubleValue());
  }

  static @Nullable Double sum(@Nullable Double a, @Nullable Double b) {
    return combine(a, b, Double::sum);
  }

  static @Nullable Double max(@Nullable Double a, @Nullable Double b) {
    return combine(a, b, Math::max);
  }

  /** To three decimals, for files. */
  static @Nullable Double rounded(@Nullable Double value) {
    return value == null ? null : Math.round(value * 1e3) / 1e3;
  }

  private static @Nullable Double combine(
      @Nullable Double a, @Nullable Double b, DoubleBinaryOperator how) {
    if (a == null) {
      return b;
    }
    return b == null ? a : how.applyAsDouble(a, b);
  }
}
