package dev.tokenband.internal.run.sweep;

import java.util.Locale;

/** How a row ended. */
public enum RowStatus {
  /** The start, or a confirmation with nothing to compare it with. */
  MEASURED,
  WON,
  TIED,
  LOST,
  /** So far behind that it was not worth a full comparison. */
  DROPPED,
  FAILED,
  /** It missed an expectation, such as a memory band. */
  INELIGIBLE,
  /** A control that found the machine as it was. */
  STEADY,
  CHANGED,
  /** Measured before a control that found the machine changed. */
  VOID;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
