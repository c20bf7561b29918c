package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The limits around this JVM, such as a container's. OSHI misses those of enclosing cgroups. */
final class OwnCgroup {
  static final OwnCgroup CURRENT =
      new OwnCgroup(Path.of("/sys/fs/cgroup"), KernelFiles.read(Path.of("/proc/self/cgroup")));

  private final List<Path> memoryFolders;
  private final List<Path> cpuFolders;

  /** {@code membership} is the text of /proc/self/cgroup. */
  OwnCgroup(Path mount, String membership) {
    memoryFolders = folders(mount, membership, "memory");
    cpuFolders = folders(mount, membership, "cpu");
  }

  /** The least room under any limit, counting the file cache as free; at most {@code hostBytes}. */
  long availableBytes(long hostBytes) {
    long least = hostBytes;
    for (Path folder : memoryFolders) {
      least = Math.min(least, room(folder, "memory.max", "memory.current", ""));
      least =
          Math.min(least, room(folder, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"));
    }
    return least;
  }

  /** The time for which CPU quotas have held this JVM and its children back. */
  @Nullable Double throttledS() {
    Double total = null;
    for (Path folder : cpuFolders) {
      String stat = KernelFiles.read(folder.resolve("cpu.stat"));
      Long micros = KernelFiles.number(stat, "throttled_usec ");
      Long nanos = KernelFiles.number(stat, "throttled_time ");
      if (micros != null || nanos != null) {
        total = (total == null ? 0 : total) + orZero(micros) / 1e6 + orZero(nanos) / 1e9;
      }
    }
    return total;
  }

  private static long room(Path folder, String limitFile, String usageFile, String statPrefix) {
    Long limit = KernelFiles.number(KernelFiles.read(folder.resolve(limitFile)));
    if (limit == null) {
      return Long.MAX_VALUE;
    }
    String stat = KernelFiles.read(folder.resolve("memory.stat"));
    long cache =
        orZero(KernelFiles.number(stat, statPrefix + "active_file "))
            + orZero(KernelFiles.number(stat, statPrefix + "inactive_file "));
    long used = orZero(KernelFiles.number(KernelFiles.read(folder.resolve(usageFile))));
    return Math.max(0, limit - Math.max(0, used - cache));
  }

  /** The controller's cgroup and its ancestors. A container sees its own at the mount's root. */
  private static List<Path> folders(Path mount, String membership, String controller) {
    List<Path> folders = new ArrayList<>();
    for (String line : membership.lines().toList()) {
      String[] parts = line.split(":", 3);
      if (parts.length == 3
          && (parts[1].isEmpty() || List.of(parts[1].split(",", -1)).contains(controller))) {
        Path root = parts[1].isEmpty() ? mount : mount.resolve(controller);
        Path folder = root.resolve("." + parts[2]).normalize();
        for (; folder != null && folder.startsWith(root); folder = folder.getParent()) {
          folders.add(folder);
        }
      }
    }
    return folders.stream().filter(Files::isDirectory).toList();
  }

  private static long orZero(@Nullable Long value) {
    return value == null ? 0 : value;
  }
}
