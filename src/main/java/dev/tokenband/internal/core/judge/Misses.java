package dev.tokenband.internal.core.judge;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import java.util.Comparator;
import java.util.List;

/** The verdicts that did not pass, reported together. */
public final class Misses {
  private Misses() {}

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
        .sorted(Comparator.comparing(Verdict::outcome).reversed())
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
