package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The scheduling priority of a server, seen from outside: some builds ignore --prio in silence. */
public final class Priorities {
  // Counted from the field after the process's name.
  private static final int NICE_FIELD = 16;
  private static final int POLICY_FIELD = 38;

  private Priorities() {}

  /** Whether all threads of these processes are known to have the priority of this JVM. */
  public static boolean asInherited(List<Long> pids) {
    Set<String> theirs = new HashSet<>();
    for (long pid : pids) {
      for (long thread : KernelFiles.idsIn(KernelFiles.proc(pid, "task"))) {
        of(KernelFiles.proc(pid, "task/" + thread + "/stat")).ifPresent(theirs::add);
      }
    }
    return of(Path.of("/proc/self/stat")).filter(own -> theirs.equals(Set.of(own))).isPresent();
  }

  private static Optional<String> of(Path stat) {
    List<String> fields = KernelFiles.statFields(KernelFiles.read(stat));
    return fields.size() > POLICY_FIELD
        ? Optional.of(fields.get(NICE_FIELD) + " " + fields.get(POLICY_FIELD))
        : Optional.empty();
  }
}
