package dev.tokenband.internal.core.judge;

import dev.tokenband.internal.core.result.Outcome;
import org.jspecify.annotations.Nullable;

/** The failure of a test whose figures or set-up were judged and missed. */
public final class MissedExpectation extends AssertionError {
  private static final long serialVersionUID = 1L;

  private final Outcome outcome;

  public MissedExpectation(Outcome outcome, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.outcome = outcome;
  }

  public Outcome outcome() {
    return outcome;
  }
}
