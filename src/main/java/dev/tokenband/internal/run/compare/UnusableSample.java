package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;

/** A sample that cannot be judged, which makes the whole comparison VOID. */
final class UnusableSample extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String subject;

  UnusableSample(Cell cell, String detail) {
    super(detail);
    subject = cell.describe();
  }

  Verdict verdict() {
    return Verdict.of(Outcome.VOID, subject, String.valueOf(getMessage()));
  }
}
