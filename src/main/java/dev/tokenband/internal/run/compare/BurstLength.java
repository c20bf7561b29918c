package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.Placement;

/** The fewest tokens that decode at the pace of a long run. */
final class BurstLength {
  // On a CPU every step costs the same, and a pair is no less noisy for being longer.
  private static final int CPU_STEPS = 2;
  private static final double CPU_MS = 2;
  // A GPU raises its clocks and captures its graph first; an unfrozen rival spins for a while.
  private static final int SETTLED_STEPS = 32;
  private static final double SETTLED_MS = 250;

  private BurstLength() {}

  /** From a whole run on that side, which is also the longest that a burst gets. */
  static int of(ComparedServer side, Burst wholeRun) {
    int whole = wholeRun.ask().tokens();
    // A short burst cuts drafts short, and our own stamps are too coarse for one.
    if (side.maySpeculate() || !wholeRun.timedByServer(Metric.DECODE)) {
      return whole;
    }
    Placement placement = side.setup().facts().placement();
    boolean onGpu =
        MemoryBudget.gpuMib(side.setup()) > 0 || (placement != null && placement != Placement.CPU);
    double stepMs = wholeRun.cost(Metric.DECODE, true);
    double steps =
        side.frozen() && !onGpu
            ? Math.max(CPU_STEPS, CPU_MS / stepMs)
            : Math.max(SETTLED_STEPS, SETTLED_MS / stepMs);
    return (int) Math.min(whole, 1 + Math.ceil(steps));
  }
}
