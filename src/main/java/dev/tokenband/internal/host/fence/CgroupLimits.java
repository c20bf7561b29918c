package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.within;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.stream.Stream;

/** Writes a plan's limits into whichever of their files a new cgroup folder has. */
final class CgroupLimits {
  private CgroupLimits() {}

  static void apply(FencePlan plan, Path folder) throws IOException {
    if (Files.exists(folder.resolve("cpuset.cpus"))) {
      pin(plan.cpus(), folder);
    }
    if (plan.memoryBytes() > 0) {
      String bytes = Long.toString(plan.memoryBytes());
      setIfOffered(folder, "memory.max", bytes);
      setIfOffered(folder, "memory.limit_in_bytes", bytes);
      // A server that swapped, or was paused at its limit, would be slow instead of killed.
      setIfOffered(folder, "memory.swap.max", "0");
      setIfOffered(folder, "memory.memsw.limit_in_bytes", bytes);
      setIfOffered(folder, "memory.oom_control", "0");
    }
  }

  private static void pin(String cpus, Path folder) throws IOException {
    Path parent = Disk.folderOf(folder);
    boolean v1 = Files.exists(folder.resolve("tasks"));
    String offered =
        KernelFiles.read(parent.resolve(v1 ? "cpuset.effective_cpus" : "cpuset.cpus.effective"));
    // v2 would accept CPUs that it does not have, and then ignore the list.
    if (!cpus.isEmpty() && !within(cpus, offered)) {
      throw new TokenbandException(
          "@Fenced cpus is \""
              + cpus
              + "\", but the CPUs here are "
              + offered
              + ". Choose among those, with ranges from low to high.");
    }
    if (v1) {
      // A v1 cpuset admits no process until it has both lists.
      KernelFiles.write(
          folder.resolve("cpuset.mems"), KernelFiles.read(parent.resolve("cpuset.mems")));
    }
    if (v1 || !cpus.isEmpty()) {
      KernelFiles.write(folder.resolve("cpuset.cpus"), cpus.isEmpty() ? offered : cpus);
    }
  }

  static boolean within(String cpus, String offered) {
    BitSet available = new BitSet();
    ranges(offered).forEach(range -> available.set(range.first, range.last + 1));
    return ranges(cpus)
        .allMatch(r -> r.first <= r.last && available.nextClearBit(r.first) > r.last);
  }

  private record Range(int first, int last) {}

  private static Stream<Range> ranges(String list) {
    return Stream.of(list.split(",", -1))
        .filter(range -> !range.isEmpty())
        .map(range -> range.split("-", -1))
        .map(ends -> new Range(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])));
  }

  private static void setIfOffered(Path folder, String name, String value) throws IOException {
    if (Files.exists(folder.resolve(name))) {
      KernelFiles.write(folder.resolve(name), value);
    }
  }
}
