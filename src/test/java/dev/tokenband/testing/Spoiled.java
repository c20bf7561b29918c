package dev.tokenband.testing;

import java.nio.file.Path;
import java.util.Locale;

/** Where zoo/spoiled.c makes the real server's answers wrong. */
public enum Spoiled {
  NOWHERE,
  ALWAYS,
  DEPTH,
  BATCH,
  CACHED;

  private static Path library;

  /** The server's environment, for noise of up to that size on each logit. */
  public String[] env(double size) {
    return new String[] {
      "LD_PRELOAD=" + library(),
      "SPOILED_WHERE=" + name().toLowerCase(Locale.ROOT),
      "SPOILED_SIZE=" + size
    };
  }

  private static synchronized Path library() {
    if (library == null) {
      library = Preload.compile("spoiled");
    }
    return library;
  }
}
