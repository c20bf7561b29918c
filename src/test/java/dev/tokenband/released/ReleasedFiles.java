package dev.tokenband.released;

import java.nio.file.Path;

/** The files that releases wrote: 0.1.0 in version 1 of each format, and 0.2.0 in version 2. */
final class ReleasedFiles {
  static final Path FOLDER = Path.of("fixtures/records/version-1/released");
  static final Path OUTPUT = FOLDER.resolve("output");

  static final Path SECOND = Path.of("fixtures/records/version-2");

  private ReleasedFiles() {}
}
