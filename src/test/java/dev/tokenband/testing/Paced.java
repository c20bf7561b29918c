package dev.tokenband.testing;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;

/**
 * The real server at the pace of a large model; see zoo/README.md.
 *
 * @param card a file that stands for the card, on which only one server fits
 */
public record Paced(Path card, double loadSeconds, double stepMs) {
  public static final String MODEL = "synthetic:tiny";
  private static Path library;

  /**
   * The server's environment, as {@code KEY=value}, with steps that take {@code factor} times as
   * long.
   */
  public String[] env(double factor) {
    return new String[] {
      "LD_PRELOAD=" + library(),
      "PACED_CARD=" + card,
      "PACED_LOAD_SECONDS=" + loadSeconds,
      "PACED_STEP_MS=" + stepMs * factor
    };
  }

  /** Every start so far, also those that found the card full. */
  public int loads() {
    return (int) KernelFiles.read(card).lines().count();
  }

  private static synchronized Path library() {
    if (library == null) {
      library = Preload.compile("paced");
    }
    return library;
  }
}
