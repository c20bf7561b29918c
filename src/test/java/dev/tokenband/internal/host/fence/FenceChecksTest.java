package dev.tokenband.internal.host.fence;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.Slow;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fence is shown holding and, when a real process gets round it, not holding. */
@EnabledOnOs(OS.LINUX)
@Slow
class FenceChecksTest {
  private static final String IDLE = "echo $$ >>\"$1/pids\"; exec sleep 300";

  @TempDir Path folder;

  @Test
  void theServerHasNoRouteToAnywhere() {
    assumeTrue(HostTools.CURRENT.netns().available());
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      ServerProcess server = Scripts.start(launch, folder, IDLE);
      Scripts.awaitPids(folder, 1);
      assertThat(server.fences().held()).contains(Fence.NETNS);
      assertThat(launch.socket().orElseThrow().toString()).endsWith(".sock").hasSizeLessThan(104);
      assertThat(KernelFiles.read(KernelFiles.proc(server.pid(), "net/route")).lines().skip(1))
          .isEmpty();
    }
  }

  @Test
  void aServerThatReturnsToTheHostsNetworkIsCaught() {
    assumeTrue(HostTools.CURRENT.netns().prefix().contains("-n"), "only root can return");
    String script = "nsenter --net=/proc/$PPID/ns/net sh -c '" + IDLE + "' sh \"$1\"; :";
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      ServerProcess server = Scripts.start(launch, folder, script);
      long pid = Scripts.awaitPids(folder, 1).get(0);
      assertThat(server.fences().held()).doesNotContain(Fence.NETNS);
      assertThat(server.fences().missed())
          .containsEntry(Fence.NETNS, "the server's process " + pid + " is on the host's network");
    }
  }

  @Test
  void aSocketServedFromOutsideIsCaught() throws IOException {
    assumeTrue(HostTools.CURRENT.netns().available());
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder);
        ServerSocketChannel outside = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      ServerProcess server = Scripts.start(launch, folder, IDLE);
      outside.bind(UnixDomainSocketAddress.of(launch.socket().orElseThrow()));
      assertThat(server.fences().missed().get(Fence.NETNS)).contains("opened outside");
    }
  }

  @Test
  void aHostThatForbidsNamespacesIsQuoted() throws IOException {
    Path unshare =
        Files.writeString(
            folder.resolve("unshare"), "#!/bin/sh\necho 'unshare: not permitted' >&2\nexit 1\n");
    unshare.toFile().setExecutable(true);
    HostTools host = new HostTools(folder.toString(), true, List::of);
    try (FencedLaunch launch =
        new FencedLaunch(new FenceResources(host, FencePlan.NONE, true, List.of(folder)))) {
      assertThat(launch.socket()).isEmpty();
      FenceReport report = Scripts.start(launch, folder, IDLE).fences();
      assertThat(report.held()).isEmpty();
      assertThat(report.missed()).isEqualTo(launch.unavailable());
      assertThat(report.missed().get(Fence.NETNS))
          .startsWith("this host forbids it (unshare: not permitted); ");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "kernel/apparmor_restrict_unprivileged_userns, 1, kernel.apparmor_restrict_unprivileged_userns=0",
    "kernel/unprivileged_userns_clone, 0, kernel.unprivileged_userns_clone=1",
    "user/max_user_namespaces, 0, user.max_user_namespaces=10000",
    "user/max_user_namespaces, 500, --cap-add SYS_ADMIN"
  })
  void theRemedyNamesTheSettingInTheWay(String setting, String value, String remedy) {
    Disk.replace(folder.resolve(setting), value + "\n");
    assertThat(Netns.remedy(folder)).endsWith(remedy);
  }

  @ParameterizedTest
  @EnumSource(names = {"WHOLE", "CGROUP_V1", "CGROUP_V2"})
  void theCgroupCountsTheWorkOfChildrenThatHaveEnded(HostKind kind) {
    kind.assumeCgroup(FencePlan.NONE);
    try (FencedLaunch launch = kind.prepare(FencePlan.NONE)) {
      // The limit ends the child after a second of CPU time, however busy the machine is.
      ServerProcess server =
          Scripts.start(launch, folder, "(ulimit -t 1; while :; do :; done); " + IDLE);
      Scripts.awaitPids(folder, 1);
      assertThat(server.fences().held()).contains(Fence.CGROUP);
      assertThat(server.counters().orElseThrow().cpuUsageUsec()).isBetween(300_000L, 5_000_000L);
      assertThat(server.cpuUsageUsec()).isBetween(300_000L, 5_000_000L);
      server.close();
      assertThat(server.cpuUsageUsec()).isNull();
      assertThat(server.counters()).isEmpty();
    }
  }

  @Test
  void aProcessThatLeavesTheCgroupIsCaughtAndStillFrozenAndEnded() throws IOException {
    HostKind.WHOLE.assumeCgroup(FencePlan.NONE);
    try (FencedLaunch launch = HostKind.WHOLE.prepare(FencePlan.NONE);
        FencedLaunch elsewhere = HostKind.WHOLE.prepare(FencePlan.NONE)) {
      ServerProcess server = Scripts.start(launch, folder, IDLE);
      long pid = Scripts.awaitPids(folder, 1).get(0);
      for (Path cgroup : Scripts.traces(elsewhere.scratch())) {
        KernelFiles.write(cgroup.resolve("cgroup.procs"), Long.toString(pid));
      }
      assertThat(server.fences().missed())
          .containsEntry(Fence.CGROUP, "the server's process " + pid + " has left its cgroup");
      assertThat(server.freeze()).isTrue();
      Scripts.await(() -> KernelFiles.read(KernelFiles.proc(pid, "status")).contains("(stopped)"));
      server.close();
      assertThat(Scripts.running(pid)).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WHOLE", "CGROUP_V1"})
  void cpusPinTheServer(HostKind kind) {
    String allowed = KernelFiles.read(Path.of("/proc/self/status"));
    String last = allowed.replaceAll("(?s).*Cpus_allowed_list:[^\\n]*?(\\d+)\\n.*", "$1");
    FencePlan plan = FencePlan.of(List.of(), last, "");
    kind.assumeCgroup(plan);
    try (FencedLaunch launch = kind.prepare(plan)) {
      Scripts.exitCode(Scripts.start(launch, folder, "grep Cpus_allowed_list /proc/self/status"));
      assertThat(Scripts.log(folder)).isEqualTo("Cpus_allowed_list:\t" + last);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"99999", "0-99999", "1-0"})
  void cpusThatDoNotExistAreAnError(String cpus) {
    FencePlan plan = FencePlan.of(List.of(), cpus, "");
    HostKind.WHOLE.assumeCgroup(plan);
    assertThatThrownBy(() -> FencedLaunch.prepare(plan, true, folder))
        .isInstanceOf(TokenbandException.class)
        .hasMessageStartingWith("@Fenced cpus is \"" + cpus + "\", but the CPUs here are ");
  }

  @ParameterizedTest
  @EnumSource(names = {"WHOLE", "CGROUP_V1"})
  void anOutOfMemoryKillIsKnownAsOneEvenAfterClose(HostKind kind) {
    FencePlan plan = FencePlan.of(List.of(), "", "16M");
    kind.assumeCgroup(plan);
    try (FencedLaunch launch = kind.prepare(plan)) {
      ServerProcess server =
          Scripts.start(launch, folder, "exec dd if=/dev/zero of=/dev/null bs=64M count=1");
      assertThat(Scripts.exitCode(server)).isEqualTo(137);
      assertThat(server.counters().orElseThrow().memoryBytes()).isLessThan(17L << 20);
      server.close();
      assertThat(server.killedForMemory()).isTrue();
    }
  }

  @Test
  void doctorReportsWhatAStartReallyGets() {
    Map<String, Boolean> offered =
        HostFences.describe(folder).stream()
            .collect(toMap(HostFences.Offer::name, HostFences.Offer::available));
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      Set<Fence> held = Scripts.start(launch, folder, IDLE).fences().held();
      assertThat(offered)
          .containsEntry("NETNS", held.contains(Fence.NETNS))
          .containsEntry("CGROUP", held.contains(Fence.CGROUP));
    }
  }

  @Test
  void doctorSaysHowToGetWhatIsMissing() {
    assertThat(HostFences.describe(HostKind.SHELL_ONLY.host, List.of(folder)))
        .contains(
            new HostFences.Offer("NETNS", false, "unshare is not on the PATH; install util-linux"),
            new HostFences.Offer("CGROUP memory", false, "no cgroup file system is mounted"));
    assertThat(HostFences.describe(HostKind.NO_SHELL.host, List.of(folder)))
        .hasSize(3)
        .noneMatch(HostFences.Offer::available);
  }
}
