package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.internal.host.fence.CgroupCounters;
import dev.tokenband.internal.support.Disk;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelReadingsTest {
  private static final String STAT =
      """
      cpu  5321 1577 4675 202153 291 0 108 156 0 0
      cpu0 2212 599 2224 101965 92 0 14 80 0 0
      cpu1 3108 977 2450 100188 198 0 94 75 0 0
      ctxt 402112
      """;

  @TempDir Path root;

  @Test
  void addsUpOnlyTheCpusAskedFor() {
    assertThat(CpuTimes.parse(STAT, "").busyS()).isCloseTo(115.70, within(1e-9));
    assertThat(CpuTimes.parse(STAT, "1,4-7")).extracting("cpus", "stealS").containsExactly(1, 0.75);
    assertThat(CpuTimes.parse("", "").stealS()).isNull();
  }

  @Test
  void readsAProcessWhoseNameHoldsBrackets() {
    String stat = "77 (my) (server) S 1 77 77 0 -1 4194304 9 0 0 0 150 50 20 5 20 0 3 0 1 2 3";
    String status = "VmHWM:\t  204800 kB\nVmRSS:\t  102400 kB\nCpus_allowed_list:\t0-3,8\n";

    assertThat(ProcessReading.parse(77, stat, status))
        .contains(new ProcessReading(77, "my) (server", 2.25, 100, 200, "0-3,8"));
    assertThat(ProcessReading.parse(77, "", "")).isEmpty();
  }

  @Test
  void theCgroupsCpuTimeBeatsTheProcesses() {
    List<ProcessReading> tree =
        List.of(
            new ProcessReading(1, "wrapper", 0.5, 2, 2, "0-7"),
            new ProcessReading(2, "server", 4, 100, 100, "2-3"));
    ServerReading fenced =
        new ServerReading(tree, new CgroupCounters(6_250_000L, null, null, null));

    assertThat(new ServerReading(tree, null).cpuS()).isEqualTo(4.5);
    assertThat(fenced.cpuS()).isEqualTo(6.25);
    assertThat(fenced.rssMib()).isEqualTo(102);
    assertThat(fenced.cpuList()).isEqualTo("2-3");
  }

  @Test
  void anEnclosingV2CgroupLimitsMemory() {
    write("ci/memory.max", "1000");
    write("ci/memory.current", "700");
    write("ci/memory.stat", "anon 400\ninactive_file 200\nactive_file 100");
    write("ci/cpu.stat", "nr_throttled 4\nthrottled_usec 1500000");
    write("ci/job/memory.max", "max");
    OwnCgroup cgroup = new OwnCgroup(root, "0::/ci/job\n");

    assertThat(cgroup.availableBytes(5000)).isEqualTo(600);
    assertThat(cgroup.availableBytes(50)).isEqualTo(50);
    assertThat(cgroup.throttledS()).isEqualTo(1.5);
  }

  @Test
  void aV1ContainerSeesItsCgroupAtTheRoot() {
    write("memory/memory.limit_in_bytes", "1000");
    write("memory/memory.usage_in_bytes", "900");
    write("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 300");
    write("cpu/cpu.stat", "throttled_time 250000000");
    OwnCgroup cgroup = new OwnCgroup(root, "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n");

    assertThat(cgroup.availableBytes(5000)).isEqualTo(400);
    assertThat(cgroup.throttledS()).isEqualTo(0.25);
    assertThat(new OwnCgroup(root, "").throttledS()).isNull();
  }

  @Test
  void countsEachLastLevelCacheOnce() {
    for (int cpu = 0; cpu < 4; cpu++) {
      write("cpu" + cpu + "/cache/index0/size", "32K");
      write("cpu" + cpu + "/cache/index1/size", "32768K");
      write("cpu" + cpu + "/cache/index1/shared_cpu_list", cpu < 2 ? "0-1" : "2-3");
    }

    assertThat(CpuFacts.lastLevelCacheBytes(root)).isEqualTo(64L << 20);
    assertThat(CpuFacts.lastLevelCacheBytes(root.resolve("none"))).isNull();
  }

  private void write(String file, String text) {
    Disk.replace(root.resolve(file), text + "\n");
  }
}
