package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.support.Hashes;

/** Where a test's files go. */
public final class TestFolders {
  private TestFolders() {}

  /** Kotlin allows almost anything in a name, and a JVM in the C locale only ASCII in a path. */
  public static String safeName(String name) {
    String safe =
        name.replaceAll("[^\\w.$(), -]|^\\.|[. ]$", "_")
            // Windows takes these names for devices, with any ending.
            .replaceFirst("(?i)^(con|prn|aux|nul|com\\d|lpt\\d)(?= *(\\.|$))", "$1_");
    return safe.equals(name) && name.length() <= 200
        ? name
        : safe.substring(0, Math.min(safe.length(), 190))
            + "-"
            + Hashes.sha256(name).substring(0, 8);
  }
}
