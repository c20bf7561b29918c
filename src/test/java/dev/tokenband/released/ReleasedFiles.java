package dev.tokenband.released;

import java.nio.file.Path;

/** The files that release 0.1.0 wrote. */
final class ReleasedFiles {
  static final Path FOLDER = Path.of("fixtures/records/version-1/released");
  static final Path OUTPUT = FOLDER.resolve("output");
  static final Path BASELINES = FOLDER.resolve("baselines.json");

  private ReleasedFiles() {}
}
