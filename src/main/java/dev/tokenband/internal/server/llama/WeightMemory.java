package dev.tokenband.internal.server.llama;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.launch.MemoryClaim;
import java.util.List;

/** Where a llama-server keeps its weights. */
final class WeightMemory {
  private WeightMemory() {}

  static MemoryClaim of(Setup setup) {
    double gpuMib = requireNonNullElse(setup.facts().gpuMib(), 0.0);
    // Metal's buffers are the mapped weights themselves, in the machine's one RAM.
    double sharedMib = "Metal".equals(setup.facts().backend()) ? gpuMib : 0;
    long modelMib = requireNonNullElse(setup.model().bytes(), 0L) >> 20;
    return new MemoryClaim(
        requireNonNullElse(setup.model().path(), ""),
        Math.max(0, modelMib - gpuMib + sharedMib),
        countsAsFree(setup.flags()),
        sharedMib);
  }

  /** Copied and locked weights do not. The last flag for each choice counts. */
  private static boolean countsAsFree(List<String> flags) {
    boolean copied = false;
    boolean locked = false;
    for (String word : Spellings.switches(flags)) {
      switch (word) {
        case "--no-mmap", "-dio", "--direct-io" -> copied = true;
        case "--mmap", "!--mmap" -> copied = false;
        case "--mlock" -> locked = true;
        case "!--mlock" -> locked = false;
        default -> {}
      }
    }
    return !copied && !locked;
  }
}
