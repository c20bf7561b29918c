package dev.tokenband.internal.core.judge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import java.util.Comparator;
import java.util.List;

/** The verdicts that did not pass, reported together. */
public final class Misses {
  /**
   * By outcome, then by size. A miss without a size, such as a wrong build, is likely the cause.
   */
  public static final Comparator<Verdict> WORST_FIRST =
      Comparator.comparing(Verdict::outcome).thenComparingDouble(Misses::size).reversed();

  private Misses() {}

  private static double size(Verdict verdict) {
    Verdict.BandFigures band = verdict.band();
    if (verdict.outcome() == Outcome.PASS || verdict.outcome() == Outcome.VOID) {
      return 0;
    }
    if (band == null || band.value() == null) {
      return requireNonNullElse(verdict.missedBy(), Double.POSITIVE_INFINITY);
    }
    double value = band.value();
    double edge =
        band.min() != null && value < band.min()
            ? band.min()
            : requireNonNullElse(band.max(), value);
    return Math.abs(Math.log(value / edge));
  }

  public static Outcome worst(List<Verdict> verdicts) {
    return verdicts.stream()
        .map(Verdict::outcome)
        .max(Comparator.naturalOrder())
        .orElse(Outcome.PASS);
  }

  /** The worst first, so that the first line stands alone. */
  public static String message(List<Verdict> verdicts) {
    return verdicts.stream()
        .filter(verdict -> !verdict.passed())
        .sorted(WORST_FIRST)
        .map(Verdict::message)
        .distinct()
        .collect(joining("\n"));
  }

  /** Throws an AssertionError if anything failed, or else a {@link VoidException} for a VOID. */
  public static void raise(List<Verdict> verdicts) {
    raise(worst(verdicts), message(verdicts));
  }

  public static void raise(Outcome worst, String message) {
    if (worst == Outcome.VOID) {
      throw new VoidException(message);
    }
    if (worst != Outcome.PASS) {
      throw new MissedExpectation(worst, message, null);
    }
  }
}
