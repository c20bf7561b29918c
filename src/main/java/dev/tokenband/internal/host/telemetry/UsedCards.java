package dev.tokenband.internal.host.telemetry;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The graphics cards on which our servers have taken memory. Others may be busy with other people's
 * work.
 */
public final class UsedCards {
  /** A desktop's own use moves by less. */
  private static final long LEAST_MIB = 64;

  private final Set<Integer> used = new TreeSet<>();
  private boolean noted;

  /** Takes readings from before a server started, and from when it was ready. */
  public void note(List<Machines.GpuMemory> before, List<Machines.GpuMemory> ready) {
    noted = true;
    for (int card = 0; card < Math.min(before.size(), ready.size()); card++) {
      if (ready.get(card).usedMib() - before.get(card).usedMib() >= LEAST_MIB) {
        used.add(card);
      }
    }
  }

  /** Their positions in a reading. */
  public Set<Integer> positions() {
    return used;
  }

  /** What is in use on each, by its position. Before the first start, any card may become ours. */
  public Map<Integer, Long> usedMib(List<Machines.GpuMemory> reading) {
    return IntStream.range(0, reading.size())
        .boxed()
        .filter(card -> !noted || used.contains(card))
        .collect(toMap(card -> card, card -> reading.get(card).usedMib()));
  }
}
