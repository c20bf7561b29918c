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

  // A lower bound: each cell of a table is held as a JSON node, and again as a row's setting.
  private static final int LEAST_BYTES_PER_CELL = 100;

  private FileLimits() {}

  static void requireMemory(long cells) {
    if (cells * LEAST_BYTES_PER_CELL > Runtime.getRuntime().maxMemory()) {
      throw outOfMemory();
    }
  }

  static BadFile outOfMemory() {
    return new BadFile(
        "it needs more than this JVM's %s MiB of memory. Raise -Xmx, or split the file."
            .formatted(Runtime.getRuntime().maxMemory() >> 20));
  }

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
