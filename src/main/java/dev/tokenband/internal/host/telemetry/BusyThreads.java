package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells a process's working threads from its idle ones. What they did before does not count. */
public final class BusyThreads {
  // Of the busiest thread's time.
  private static final double BUSY_SHARE = 0.25;

  private final long pid;
  private final Map<Long, Long> before;

  public BusyThreads(long pid) {
    this.pid = pid;
    before = nanosRun();
  }

  public List<Long> ids() {
    Map<Long, Long> ran = nanosRun();
    ran.replaceAll((thread, nanos) -> nanos - before.getOrDefault(thread, 0L));
    long most = ran.values().stream().mapToLong(nanos -> nanos).max().orElse(0);
    ran.values().removeIf(nanos -> nanos <= BUSY_SHARE * most);
    return List.copyOf(ran.keySet());
  }

  private Map<Long, Long> nanosRun() {
    Map<Long, Long> ran = new TreeMap<>();
    for (long thread : KernelFiles.idsIn(KernelFiles.proc(pid, "task"))) {
      KernelFiles.words(KernelFiles.read(KernelFiles.proc(pid, "task/" + thread + "/schedstat")))
          .stream()
          .findFirst()
          .ifPresent(nanos -> ran.put(thread, Long.valueOf(nanos)));
    }
    return ran;
  }
}
