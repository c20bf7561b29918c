package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;

/** A sample that cannot be judged, which makes the whole comparison VOID. */
final class UnusableSample extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String subject;
  private final boolean forLackOfTime;

  UnusableSample(Cell cell, String detail) {
    this(cell, detail, false);
  }

  UnusableSample(Cell cell, String detail, boolean forLackOfTime) {
    super(detail);
    subject = cell.describe();
    this.forLackOfTime = forLackOfTime;
  }

  /** Whether the budget ended in the middle of a start, so that the earlier ones still count. */
  boolean forLackOfTime() {
    return forLackOfTime;
  }

  Verdict verdict() {
    return Verdict.of(Outcome.VOID, subject, String.valueOf(getMessage()));
  }
}
