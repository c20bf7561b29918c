package dev.tokenband.internal.host.fence;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The busy threads of a process that has one for each of its CPUs. The thread that thaws them takes
 * up a CPU at that moment, so Linux wakes two of them on another, where they hold each other up.
 */
public final class CrowdedThreads {
  private final List<Seat> seats;

  private record Seat(long thread, BitSet cpu, BitSet allowed) {}

  private CrowdedThreads(List<Seat> seats) {
    this.seats = seats;
  }

  /** The result moves no thread where a CPU is to spare, or where each is bound to one already. */
  public static CrowdedThreads of(List<Long> busy) {
    Map<BitSet, List<Long>> byCpus = new LinkedHashMap<>();
    busy.forEach(
        thread ->
            byCpus.computeIfAbsent(CpuAffinity.of(thread), cpus -> new ArrayList<>()).add(thread));
    List<Seat> seats = new ArrayList<>();
    byCpus.forEach(
        (allowed, threads) -> {
          int[] cpus = allowed.stream().toArray();
          if (cpus.length > 1 && threads.size() >= cpus.length) {
            for (int i = 0; i < threads.size(); i++) {
              BitSet cpu = new BitSet();
              cpu.set(cpus[i % cpus.length]);
              seats.add(new Seat(threads.get(i), cpu, allowed));
            }
          }
        });
    return new CrowdedThreads(seats);
  }

  /** Binds each thread to a CPU of its own while {@code thaw} runs, and frees it afterwards. */
  public void spreadDuring(Runnable thaw) {
    seats.forEach(seat -> CpuAffinity.set(seat.thread, seat.cpu));
    try {
      thaw.run();
    } finally {
      seats.forEach(seat -> CpuAffinity.set(seat.thread, seat.allowed));
    }
  }
}
