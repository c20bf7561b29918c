package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The cgroup that an engine on this machine made for one of our containers. */
public final class ContainerCgroup {
  private final long pid;
  private final List<Path> folders;
  private final Cgroup cgroup;

  private ContainerCgroup(long pid, List<Path> folders) {
    this.pid = pid;
    this.folders = folders;
    cgroup = new Cgroup(new CgroupLayout(folders, ""));
  }

  /**
   * Empty if no process here has that pid and is in that container. An engine in a virtual machine
   * reports a pid too, which here belongs to a stranger.
   */
  public static Optional<ContainerCgroup> find(long pid, String containerId) {
    List<Path> folders =
        CgroupTree.listedIn(KernelFiles.proc(pid, "cgroup")).stream()
            .map(CgroupTree::own)
            .filter(folder -> folder.toString().contains(containerId))
            .toList();
    return folders.isEmpty() ? Optional.empty() : Optional.of(new ContainerCgroup(pid, folders));
  }

  List<Path> folders() {
    return folders;
  }

  /** The container's first process. */
  public long pid() {
    return pid;
  }

  public List<Long> pids() {
    return cgroup.members().stream().sorted().toList();
  }

  public Optional<CgroupCounters> counters() {
    return cgroup.counters();
  }

  public @Nullable Long cpuUsageUsec() {
    return cgroup.cpuUsageUsec();
  }

  public boolean killedForMemory() {
    return cgroup.killedForMemory();
  }

  /** Whether this user may write to its freezer, which the users of a root daemon may not. */
  public boolean mayFreeze() {
    return cgroup.mayFreeze();
  }

  public boolean freeze() {
    return cgroup.freeze();
  }

  public void thaw() {
    cgroup.thaw();
  }

  /** Which limit is not in force. Engines drop those that the kernel lacks, and go on. */
  public Optional<String> unmet(FencePlan plan) {
    String cpus =
        KernelFiles.value(KernelFiles.read(KernelFiles.proc(pid, "status")), "Cpus_allowed_list:");
    if (!plan.cpus().isEmpty() && !CgroupLimits.within(cpus, plan.cpus())) {
      return Optional.of("the container may run on CPUs " + cpus + ", not only on " + plan.cpus());
    }
    if (plan.memoryBytes() > 0
        && cgroup.memoryLimit().orElse(Long.MAX_VALUE) > plan.memoryBytes()) {
      return Optional.of("the engine did not limit the container's memory as asked");
    }
    return Optional.empty();
  }
}
