package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells a warm start from a cold one by something other than its duration, which is what is judged.
 */
public final class DiskUse {
  /** More than a log takes, and less than any library, model or cache of compiled kernels. */
  private static final long NEGLIGIBLE_BYTES = 4 << 20;

  private DiskUse() {}

  /**
   * Whether those processes are known to have read and written next to nothing. Only Linux tells.
   */
  public static boolean isNegligible(List<Long> pids) {
    return isNegligibleIn(
        pids.stream().map(pid -> KernelFiles.read(KernelFiles.proc(pid, "io"))).toList());
  }

  static boolean isNegligibleIn(List<String> ioFiles) {
    List<@Nullable Long> counts = new ArrayList<>();
    for (String text : ioFiles) {
      counts.add(KernelFiles.number(text, "read_bytes:"));
      counts.add(KernelFiles.number(text, "write_bytes:"));
    }
    return !counts.isEmpty()
        && !counts.contains(null)
        && counts.stream().filter(Objects::nonNull).mapToLong(Long::longValue).sum()
            < NEGLIGIBLE_BYTES;
  }
}
