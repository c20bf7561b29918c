package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The folders that make up one server's cgroup: one on v2, one for each controller on v1.
 *
 * @param obstacle why there are none, and how to get them
 */
record CgroupLayout(List<Path> folders, String obstacle) {
  static final String DELEGATE = "systemd-run --user --scope -p Delegate=yes mvn test";

  static CgroupLayout choose(List<CgroupTree> trees, FencePlan plan, String name) {
    Set<String> limits = new TreeSet<>();
    if (!plan.cpus().isEmpty()) {
      limits.add("cpuset");
    }
    if (plan.memoryBytes() > 0) {
      limits.add("memory");
    }
    Set<String> fromV2 = new TreeSet<>(limits);
    trees.forEach(tree -> fromV2.removeAll(tree.controllers()));
    Optional<Path> v2 =
        trees.stream().filter(CgroupTree::isV2).findFirst().flatMap(tree -> tree.parentFor(fromV2));

    Set<String> fromV1 = new TreeSet<>(limits);
    fromV1.addAll(v2.isPresent() ? Set.of("memory") : Set.of("memory", "cpuacct", "freezer"));
    List<Path> parents = new ArrayList<>(v2.stream().toList());
    Set<String> missing = new TreeSet<>(limits);
    v2.ifPresent(parent -> missing.removeAll(fromV2));
    for (CgroupTree tree : trees) {
      Optional<Path> parent =
          Collections.disjoint(tree.controllers(), fromV1)
              ? Optional.empty()
              : tree.parentFor(Set.of());
      if (parent.isPresent()) {
        parents.add(parent.get());
        missing.removeAll(tree.controllers());
      }
    }
    return parents.isEmpty() || !missing.isEmpty()
        ? new CgroupLayout(List.of(), obstacle(trees, missing))
        : new CgroupLayout(parents.stream().map(parent -> parent.resolve(name)).toList(), "");
  }

  private static String obstacle(List<CgroupTree> trees, Set<String> missing) {
    if (trees.isEmpty()) {
      return KernelFiles.ON_LINUX ? "no cgroup file system is mounted" : "only Linux has cgroups";
    }
    String cause =
        "this user may not make a cgroup"
            + (missing.isEmpty() ? "" : " that controls " + String.join(" and ", missing));
    if (trees.stream().anyMatch(tree -> tree.controllers().contains("memory"))) {
      return cause + "; with cgroup v1 that takes root, and a writable /sys/fs/cgroup";
    }
    return cause
        + "; start the build in a delegated one: "
        + DELEGATE
        + (missing.contains("cpuset") ? " (user@.service needs Delegate=cpuset too)" : "");
  }
}
