package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A mounted cgroup hierarchy, and one process's place in it.
 *
 * @param controllers those of a v1 hierarchy; empty for v2
 */
record CgroupTree(List<String> controllers, Path mount, Path own) {

  static List<CgroupTree> mounted() {
    return listedIn(Path.of("/proc/self/cgroup"));
  }

  static List<CgroupTree> listedIn(Path membership) {
    return parse(KernelFiles.read(Path.of("/proc/self/mountinfo")), KernelFiles.read(membership));
  }

  static List<CgroupTree> parse(String mountInfo, String membership) {
    List<List<String>> mounts =
        mountInfo
            .lines()
            .filter(line -> line.contains(" - cgroup"))
            .map(KernelFiles::words)
            .toList();
    return membership
        .lines()
        .map(line -> line.split(":", 3))
        .filter(parts -> parts.length == 3)
        .flatMap(parts -> mounts.stream().flatMap(m -> at(m, parts[1], parts[2]).stream()).limit(1))
        .toList();
  }

  private static Optional<CgroupTree> at(List<String> mount, String names, String cgroup) {
    List<String> controllers = names.isEmpty() ? List.of() : List.of(names.split(",", -1));
    String type = mount.get(mount.indexOf("-") + 1);
    List<String> options = List.of(mount.get(mount.size() - 1).split(",", -1));
    // A container may have only its own part of the hierarchy mounted.
    Path top = unescaped(mount.get(3));
    Path own = Path.of(cgroup);
    if (type.equals("cgroup2") != controllers.isEmpty()
        || !options.containsAll(controllers)
        || !own.startsWith(top)
        || cgroup.startsWith("/..")) {
      return Optional.empty();
    }
    Path point = unescaped(mount.get(4));
    return Optional.of(new CgroupTree(controllers, point, point.resolve(top.relativize(own))));
  }

  private static Path unescaped(String field) {
    return Path.of(field.replace("\\040", " ").replace("\\134", "\\"));
  }

  boolean isV2() {
    return controllers.isEmpty();
  }

  /**
   * Where this user may make a cgroup with the given controllers. On v2 a cgroup with processes
   * cannot hand controllers down, so that may be an ancestor, but never one beyond a limit.
   */
  Optional<Path> parentFor(Set<String> needed) {
    for (Path folder = own;
        folder != null && folder.startsWith(mount);
        folder = folder.getParent()) {
      if (!Files.isWritable(folder)
          || (isV2() && !Files.isWritable(folder.resolve("cgroup.procs")))) {
        break;
      } else if (!isV2()
          || KernelFiles.words(KernelFiles.read(folder.resolve("cgroup.subtree_control")))
              .containsAll(needed)) {
        return Optional.of(folder);
      } else if (setsLimit(folder)) {
        break;
      }
    }
    return Optional.empty();
  }

  private static boolean setsLimit(Path folder) {
    return Stream.of("memory.max", "memory.high", "cpu.max", "cpuset.cpus")
        .map(name -> KernelFiles.read(folder.resolve(name)))
        .anyMatch(value -> !value.isEmpty() && !value.startsWith("max"));
  }
}
