package dev.tokenband.internal.core.result;

/** How an expectation, or a whole test, ended. Later constants are worse. */
public enum Outcome {
  PASS,
  /** Nothing trustworthy to judge. */
  VOID,
  /** Better than the band allows. */
  OUTSIDE_BAND,
  REGRESSION,
  /** The test method's own assertion failed. */
  FAILED,
  /** A wrong annotation, or a server that is missing, crashed or hung. */
  ERROR;

  /** As messages spell it, such as {@code OUTSIDE BAND}. */
  public String label() {
    return name().replace('_', ' ');
  }
}
