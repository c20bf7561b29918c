package dev.tokenband.internal.results.read;

/** Bounds on a result file, far above real ones, so that a wrong file is refused quickly. */
final class FileLimits {
  static final int MEBIBYTES = 64;
  static final int BYTES = MEBIBYTES << 20;
  static final int NESTING = 64;
  static final long JSON_TOKENS = 5_000_000;
  static final int ROWS = 100_000;
  static final int COLUMNS = 1000;
  static final int TABLE_LINE_CHARS = 20_000;

  private FileLimits() {}

  static void requireColumns(int columns) {
    if (columns > COLUMNS) {
      throw new BadFile(
          "its rows name more than " + COLUMNS + " settings, which is the limit. Remove some.");
    }
  }

  static void requireRows(int rows) {
    if (rows > ROWS) {
      throw new BadFile("it has more than " + ROWS + " rows, which is the limit. Split the file.");
    }
  }
}
