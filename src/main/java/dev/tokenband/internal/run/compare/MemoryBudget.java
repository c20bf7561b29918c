package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Setup;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Whether two servers fit in memory together, judged by what they take as they come up. */
final class MemoryBudget {
  private static final double HEADROOM = 1.1;

  private final HostResources host;
  private final long availableMib;

  /** Made while neither server is up. */
  MemoryBudget(HostResources host) {
    this.host = host;
    availableMib = host.availableMib();
  }

  /** With one server up: whether another of its size would fit. */
  boolean forAnotherLike(Setup first) {
    return fits(2 * takenMib() + mappedMib(first))
        && (gpuMib(first) == 0
            || host.gpuMemory()
                .map(gpu -> 2 * HEADROOM * gpu.usedMib() <= gpu.totalMib())
                .orElse(true));
  }

  /** With both up: whether neither will push the other's weights out of the page cache. */
  boolean forBoth(Setup first, Setup second) {
    double mappedMib =
        Objects.equals(first.model().path(), second.model().path())
            ? Math.max(mappedMib(first), mappedMib(second))
            : mappedMib(first) + mappedMib(second);
    return fits(takenMib() + mappedMib);
  }

  private boolean fits(double mib) {
    return mib * HEADROOM <= availableMib;
  }

  private long takenMib() {
    return Math.max(0, availableMib - host.availableMib());
  }

  /** Mapped weights count as available memory although the server needs them. */
  private static double mappedMib(Setup setup) {
    long bytes = requireNonNullElse(setup.model().bytes(), 0L);
    return copiesWeights(setup.flags()) ? 0 : Math.max(0, (bytes >> 20) - gpuMib(setup));
  }

  /** The last of these flags counts. Locked weights are not available memory either. */
  static boolean copiesWeights(List<String> flags) {
    boolean copies = false;
    for (int i = 0; i < flags.size(); i++) {
      switch (flags.get(i)) {
        case "--no-mmap" -> copies = true;
        case "--mmap" -> copies = false;
        case "-lm", "--load-mode" ->
            copies =
                i + 1 < flags.size() && Set.of("none", "dio", "mlock").contains(flags.get(i + 1));
        default -> {}
      }
    }
    return copies;
  }

  static double gpuMib(Setup setup) {
    return requireNonNullElse(setup.facts().gpuMib(), 0.0);
  }
}
