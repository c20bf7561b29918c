package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.host.telemetry.UsedCards;
import dev.tokenband.internal.server.launch.MemoryClaim;
import dev.tokenband.internal.server.launch.RunningServer;
import java.util.List;

/** Whether two servers fit in memory together, judged by what they take as they come up and run. */
public final class MemoryBudget {
  private static final double HEADROOM = 1.1;

  /**
   * A driver that spills into RAM, as on Windows, leaves its card all but full and reports no
   * error.
   */
  private static final double FULL_CARD = 0.95;

  /** About what macOS lets a GPU take of the RAM that it shares. */
  private static final double SHARED_GPU_SHARE = 2.0 / 3;

  private final HostResources host;
  private final long availableMib;
  private final List<Machines.GpuMemory> idleCards;
  private final UsedCards cards = new UsedCards();

  /** Made while neither server is up. */
  public MemoryBudget() {
    this(HostResources.REAL);
  }

  MemoryBudget(HostResources host) {
    this.host = host;
    availableMib = host.availableMib();
    idleCards = host.gpuMemory();
  }

  HostResources host() {
    return host;
  }

  /** With one server up: whether another of its size would fit. */
  boolean forAnotherLike(RunningServer first) {
    List<Machines.GpuMemory> now = readCards();
    MemoryClaim claim = first.memory();
    return fitsInRam(2 * takenMib(), claim, claim)
        && cards.positions().stream()
            .allMatch(
                card ->
                    now.get(card).usedMib() + HEADROOM * takenMib(now, card)
                        <= now.get(card).totalMib());
  }

  /** With both up: whether each got the VRAM that it asked for, and they fit in RAM. */
  boolean forBoth(RunningServer first, RunningServer second) {
    List<Machines.GpuMemory> now = readCards();
    double asked = gpuMib(first) + gpuMib(second);
    long taken = cards.positions().stream().mapToLong(card -> takenMib(now, card)).sum();
    return stillForBoth(first, second)
        && (cards.positions().isEmpty() || asked <= HEADROOM * taken)
        && cards.positions().stream()
            .allMatch(card -> now.get(card).usedMib() < FULL_CARD * now.get(card).totalMib());
  }

  /** Whether neither pushes the other's weights out of RAM. Prompt caches grow as servers work. */
  boolean stillForBoth(RunningServer first, RunningServer second) {
    return fitsInRam(takenMib(), first.memory(), second.memory());
  }

  private boolean fitsInRam(long takenMib, MemoryClaim first, MemoryClaim second) {
    boolean oneFile = first.file().equals(second.file());
    double mappedMib =
        oneFile
            ? Math.max(first.mappedMib(), second.mappedMib())
            : first.mappedMib() + second.mappedMib();
    // A lock that the system refused leaves weights that look free after all.
    double weightsMib =
        oneFile
            ? Math.max(first.weightsMib(), second.weightsMib())
            : first.weightsMib() + second.weightsMib();
    return Math.max(takenMib + mappedMib, weightsMib) * HEADROOM <= availableMib
        && first.sharedGpuMib() + second.sharedGpuMib() <= SHARED_GPU_SHARE * availableMib;
  }

  /** A reading that lacks a card, as when the driver did not answer, counts as no change. */
  private List<Machines.GpuMemory> readCards() {
    List<Machines.GpuMemory> read = idleCards.isEmpty() ? idleCards : host.gpuMemory();
    List<Machines.GpuMemory> now = read.size() == idleCards.size() ? read : idleCards;
    cards.note(idleCards, now);
    return now;
  }

  private long takenMib() {
    return Math.max(0, availableMib - host.availableMib());
  }

  private long takenMib(List<Machines.GpuMemory> now, int card) {
    return now.get(card).usedMib() - idleCards.get(card).usedMib();
  }

  private static double gpuMib(RunningServer server) {
    return server.attached() ? 0 : requireNonNullElse(server.setup().facts().gpuMib(), 0.0);
  }
}
