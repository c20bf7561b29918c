package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One process or thread, as Linux describes it. */
record ProcessStat(
    long pid, char state, long parent, long session, long flags, long threads, long startTick) {
  private static final long EXITING_FLAG = 4;

  /** Empty once the process has ended, and on other systems. */
  static Optional<ProcessStat> of(long pid) {
    return read(pid, KernelFiles.proc(pid, "stat")).filter(stat -> !stat.ended());
  }

  /** All of the machine's, and none on other systems. */
  static List<Long> pids() {
    return KernelFiles.idsIn(Path.of("/proc"));
  }

  /** Whether the process has begun to exit, and so to leave its namespaces and cgroup. */
  static boolean leaving(long pid) {
    return of(pid).map(stat -> (stat.flags & EXITING_FLAG) != 0).orElse(true);
  }

  /** Whether no thread of the process runs. One that waits in the kernel stops on its way out. */
  static boolean stopped(long pid) {
    return KernelFiles.idsIn(KernelFiles.proc(pid, "task")).stream()
        .flatMap(thread -> read(thread, KernelFiles.proc(pid, "task/" + thread + "/stat")).stream())
        .allMatch(stat -> "TtZXD".indexOf(stat.state) >= 0);
  }

  private static Optional<ProcessStat> read(long pid, Path file) {
    List<String> fields = KernelFiles.statFields(KernelFiles.read(file));
    return fields.size() < 21
        ? Optional.empty()
        : Optional.of(
            new ProcessStat(
                pid,
                fields.get(0).charAt(0),
                Long.parseLong(fields.get(1)),
                Long.parseLong(fields.get(3)),
                Long.parseLong(fields.get(6)),
                Long.parseLong(fields.get(17)),
                Long.parseLong(fields.get(19))));
  }

  /** A zombie with other threads has not yet given back its memory. */
  private boolean ended() {
    return state == 'X' || (state == 'Z' && threads <= 1);
  }
}
