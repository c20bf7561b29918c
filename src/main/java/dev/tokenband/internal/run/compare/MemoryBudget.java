package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Setup;
import java.util.Objects;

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
    return setup.flags().contains("--no-mmap") ? 0 : Math.max(0, (bytes >> 20) - gpuMib(setup));
  }

  static double gpuMib(Setup setup) {
    return requireNonNullElse(setup.facts().gpuMib(), 0.0);
  }
}
