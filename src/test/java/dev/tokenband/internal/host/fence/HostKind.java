package dev.tokenband.internal.host.fence;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.core.plan.FencePlan;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** This host with some of its means taken away, so that each fallback runs for real. */
enum HostKind {
  WHOLE(tree -> true),
  CGROUP_V1(tree -> !tree.isV2()),
  CGROUP_V2(CgroupTree::isV2),
  NO_CGROUP(tree -> false),
  /** As on macOS: a shell, but no unshare and no setsid. */
  SHELL_ONLY(new HostTools("", true, List::of)),
  /** As on Windows. */
  NO_SHELL(new HostTools("", false, List::of));

  @SuppressWarnings("ImmutableEnumChecker") // It only caches a probe.
  final HostTools host;

  HostKind(Predicate<CgroupTree> kept) {
    this(
        new HostTools(
            System.getenv("PATH"),
            true,
            () -> CgroupTree.mounted().stream().filter(kept).toList()));
  }

  HostKind(HostTools host) {
    this.host = host;
  }

  FencedLaunch prepare(FencePlan plan) {
    return new FencedLaunch(new FenceResources(host, plan, true, List.of(Path.of("/tmp"))));
  }

  /** Skips the test where this host has no such cgroup to offer. */
  void assumeCgroup(FencePlan plan) {
    CgroupLayout layout = CgroupLayout.choose(host.cgroupTrees(), plan, "any");
    assumeTrue(layout.obstacle().isEmpty(), layout.obstacle());
  }

  void assumePresent() {
    if (this == CGROUP_V1 || this == CGROUP_V2) {
      assumeCgroup(FencePlan.NONE);
    }
  }
}
