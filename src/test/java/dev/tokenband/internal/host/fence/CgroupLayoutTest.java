package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Hosts unlike this one, as plain folders with the files that their kernels would show. */
@DisabledOnOs(OS.WINDOWS)
class CgroupLayoutTest {
  private static final FencePlan MEMORY = FencePlan.of(List.of(), "", "1G");
  private static final FencePlan CPUS = FencePlan.of(List.of(), "2-3", "");

  @TempDir Path mount;

  @Test
  void findsOurPlaceInEachMountedHierarchy() {
    String mounts =
        """
        22 1 8:1 / / rw - ext4 /dev/sda1 rw
        31 30 0:27 /docker/ab /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct
        32 30 0:28 /other /mnt/memory rw - cgroup cgroup rw,memory
        33 30 0:29 / /mnt/my\\040cgroups rw - cgroup2 cgroup2 rw,nsdelegate
        """;
    String membership =
        "4:cpu,cpuacct:/docker/ab\n3:memory:/ours\n2:pids:/\n0::/a.slice/b:c.scope\n";
    assertThat(CgroupTree.parse(mounts, membership))
        .extracting(CgroupTree::controllers, tree -> tree.own().toString())
        .containsExactly(
            tuple(List.of("cpu", "cpuacct"), "/sys/fs/cgroup/cpu,cpuacct"),
            tuple(List.of(), "/mnt/my cgroups/a.slice/b:c.scope"));
  }

  @Test
  void withoutLimitsItStaysInsideOurOwn() {
    assertThat(choose(FencePlan.NONE).folders()).containsExactly(mount.resolve("app/build/new"));
  }

  @Test
  void aLimitGoesWhereItsControllerIsHandedDown() {
    assertThat(choose(MEMORY).folders()).containsExactly(mount.resolve("app/new"));
  }

  @Test
  void itNeverClimbsOutOfALimit() {
    Disk.replace(mount.resolve("app/build/cpu.max"), "200000 100000\n");
    assertThat(choose(MEMORY).folders()).isEmpty();
    assertThat(choose(MEMORY).obstacle()).contains("controls memory", CgroupLayout.DELEGATE);
  }

  @Test
  void aControllerThatIsNotDelegatedIsNamed() {
    assertThat(choose(CPUS).obstacle()).contains("controls cpuset", "Delegate=cpuset");
  }

  private CgroupLayout choose(FencePlan plan) {
    Map.of("app", "memory pids", "app/build", "")
        .forEach(
            (cgroup, handedDown) -> {
              Disk.replace(mount.resolve(cgroup + "/cgroup.procs"), "");
              Disk.replace(mount.resolve(cgroup + "/memory.max"), "max\n");
              Disk.replace(mount.resolve(cgroup + "/cgroup.subtree_control"), handedDown + "\n");
            });
    CgroupTree tree = new CgroupTree(List.of(), mount, mount.resolve("app/build"));
    return CgroupLayout.choose(List.of(tree), plan, "new");
  }
}
