package dev.tokenband.internal.measure.requestfile;

/** A row that cannot be replayed. The message lacks its place, and never quotes a prompt. */
final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** {@code causeAndFix} goes on from the row's place, as in "has no prompt. Give one." */
  BadRow(String causeAndFix) {
    super(causeAndFix);
  }

  static void unless(boolean condition, String causeAndFix) {
    if (!condition) {
      throw new BadRow(causeAndFix);
    }
  }
}
