package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.client.Verification;
import java.util.Optional;

/** A burst that cannot be trusted, which makes the whole comparison VOID. */
final class Unverified extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String subject;

  Unverified(Cell cell, String detail) {
    super(detail);
    subject = cell.describe();
  }

  /**
   * Whether the burst counts. A busy machine delays our stamps now and then, so a doubt about the
   * clock alone may be answered by another try. Any other doubt is thrown.
   */
  static boolean accept(Burst burst, ComparedServer side, Cell cell, boolean mayRetry) {
    Verification checked = burst.checked();
    Optional<String> withheld = checked.withheld();
    if (withheld.isEmpty()) {
      return true;
    }
    if (mayRetry && checked.identityDoubt() == null && checked.countDoubt() == null) {
      return false;
    }
    throw new Unverified(cell, "a burst on " + side.name() + " was " + withheld.get());
  }

  Verdict verdict() {
    return Verdict.of(Outcome.VOID, subject, String.valueOf(getMessage()));
  }
}
