package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.KernelFiles;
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
  private static final double BUSY_SHARE = 0.25;

  private final List<Seat> seats;

  private record Seat(long thread, BitSet cpu, BitSet allowed) {}

  private CrowdedThreads(List<Seat> seats) {
    this.seats = seats;
  }

  /** Holds none where a CPU is to spare, or the threads are bound already. */
  public static CrowdedThreads of(long pid) {
    List<Long> busy = busyThreads(pid);
    Map<BitSet, List<Long>> byCpus = new LinkedHashMap<>();
    if (busy.size() > 1) {
      busy.forEach(
          thread -> byCpus.computeIfAbsent(CpuAffinity.of(thread), cpus -> new ArrayList<>()).add(thread));
    }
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

  private static List<Long> busyThreads(long pid) {
    Map<Long, Long> ran = new LinkedHashMap<>();
    for (long thread : KernelFiles.idsIn(KernelFiles.proc(pid, "task"))) {
      KernelFiles.words(KernelFiles.read(KernelFiles.proc(pid, "task/" + thread + "/schedstat")))
          .stream()
          .findFirst()
          .ifPresent(nanos -> ran.put(thread, Long.valueOf(nanos)));
    }
    long most = ran.values().stream().mapToLong(nanos -> nanos).max().orElse(0);
    ran.values().removeIf(nanos -> nanos <= BUSY_SHARE * most);
    return List.copyOf(ran.keySet());
  }

  /** Has each wake on a CPU of its own. From then on they move as freely as before. */
  public void spreadDuring(Runnable thaw) {
    seats.forEach(seat -> CpuAffinity.set(seat.thread, seat.cpu));
    try {
      thaw.run();
    } finally {
      seats.forEach(seat -> CpuAffinity.set(seat.thread, seat.allowed));
    }
  }
}
