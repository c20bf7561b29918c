package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The first thread of a server's process. In llama-server it drives every decoding step. */
public record MainThread(long pid) {
  /** The one that has worked most. Empty where the kernel keeps no scheduler statistics. */
  public static Optional<MainThread> busiestOf(List<Long> pids) {
    return pids.stream()
        .map(MainThread::new)
        .filter(thread -> thread.busyNanos() > 0)
        .max(Comparator.comparingLong(MainThread::busyNanos));
  }

  /** The time that it has run or been ready to run. The rest of its time went on waiting. */
  public long busyNanos() {
    return KernelFiles.words(read("schedstat")).stream().limit(2).mapToLong(Long::parseLong).sum();
  }

  /** Whether it is asleep or waiting for a disk right now. */
  public boolean isWaiting() {
    String state = KernelFiles.statFields(read("stat")).get(0);
    return state.equals("S") || state.equals("D");
  }

  private String read(String name) {
    return KernelFiles.read(KernelFiles.proc(pid, "task/" + pid + "/" + name));
  }
}
