package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.Slow;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A second JVM owns the server, and dies without a chance to close it. */
@EnabledOnOs(OS.LINUX)
@Slow
class LifelineTest {
  private static final Duration PROMISED = Duration.ofSeconds(5);

  @TempDir Path folder;
  private Process owner;
  private Path scratch;
  private String fences;

  @AfterEach
  void endOwner() {
    if (owner != null) {
      owner.destroyForcibly();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "NO_SHELL", mode = EnumSource.Mode.EXCLUDE)
  void killNineLeavesNothingOfAFrozenServer(HostKind kind) throws IOException {
    kind.assumePresent();
    start(new ChildJvm(folder), kind, "frozen");
    assertNothingLeftAfter(this::killOwner);
  }

  @ParameterizedTest
  @CsvSource({"WHOLE, INT", "WHOLE, KILL", "SHELL_ONLY, INT", "SHELL_ONLY, HUP", "NO_SHELL, TERM"})
  void aSignalToTheBuildsWholeGroupLeavesNothing(HostKind kind, String signal) throws IOException {
    // A build started in the background inherits INT ignored, unlike one in a terminal.
    start(new ChildJvm(folder).through("setsid", "env", "--default-signal"), kind, "running");
    List<String> kill = List.of("sh", "-c", "kill -s " + signal + " -- -" + owner.pid());
    assertNothingLeftAfter(() -> Programs.run(kill, Duration.ofSeconds(30)));
  }

  @Test
  void killNineBeforeTheStartLeavesNothing() throws IOException {
    start(new ChildJvm(folder), HostKind.WHOLE, "prepared");
    assertThat(scratch).isDirectory();
    killOwner();
    assertThat(UninterruptibleWait.until(PROMISED, () -> Scripts.traces(scratch).isEmpty()))
        .isTrue();
  }

  @Test
  void theServerIsKilledOnlyOnceTheStopCommandHasEnded() throws IOException {
    String stop = "cd \"$0\"; sleep 3; kill -0 $(cat pids) && echo \"$GREETING\" >stopping";
    start(new ChildJvm(folder), HostKind.NO_CGROUP, "frozen", "sh", "-c", stop, folder.toString());
    assertNothingLeftAfter(
        () -> {
          killOwner();
          // A command that does not end by itself then has five more seconds.
          Scripts.await(
              () -> Files.exists(folder.resolve("stopping")) && Scripts.traces(scratch).isEmpty());
        });
    assertThat(KernelFiles.read(folder.resolve("stopping"))).isEqualTo("it's $me\n\"é\"");
  }

  @Test
  void aPathWithoutUnshareGivesTheFallback() throws IOException {
    start(new ChildJvm(folder).without("unshare"), HostKind.WHOLE, "running");
    assertThat(fences).contains("NETNS=unshare is not on the PATH");
    assertNothingLeftAfter(this::killOwner);
  }

  @Test
  void anOrdinaryUserGetsEachFenceOrTheWayToIt() throws IOException {
    start(new ChildJvm(folder).asOrdinaryUser(CommandLine.class), HostKind.WHOLE, "frozen");
    assertThat(Files.getOwner(scratch).getName()).isNotEqualTo("root");
    assertThat(fences)
        .containsPattern("held=\\[NETNS|NETNS=this host forbids it .*; (run|allow)")
        .containsPattern("CGROUP]|CGROUP=this user may not make a cgroup; ");
    assertNothingLeftAfter(this::killOwner);
  }

  @Test
  void anOrdinaryUserWithADelegatedCgroupGetsThatFence() throws IOException {
    assumeTrue(ChildJvm.RUNS_AS_ROOT, "only root can delegate");
    HostKind.CGROUP_V2.assumeCgroup(FencePlan.NONE);
    List<CgroupTree> trees = HostKind.CGROUP_V2.host.cgroupTrees();
    Path delegated = Files.createTempDirectory(trees.get(0).own(), "tokenband-delegated");
    try {
      for (String name : List.of("", "cgroup.procs", "cgroup.subtree_control")) {
        Files.setAttribute(delegated.resolve(name), "unix:uid", ChildJvm.NOBODY);
      }
      String join = "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"";
      ChildJvm jvm = new ChildJvm(folder).through("sh", "-c", join, delegated.toString());
      start(jvm.asOrdinaryUser(CommandLine.class), HostKind.WHOLE, "frozen");
      Path cgroup = delegated.resolve(scratch.getFileName());
      assertThat(fences).contains("CGROUP]");
      assertThat(KernelFiles.read(cgroup.resolve("cgroup.events"))).contains("frozen 1");

      assertNothingLeftAfter(this::killOwner);
      assertThat(cgroup).doesNotExist();
    } finally {
      endOwner();
      // It can be removed only when it is empty, so the lifeline has ended too.
      Scripts.await(delegated.toFile()::delete);
    }
  }

  private void start(ChildJvm jvm, HostKind kind, String... rest) throws IOException {
    Stream<String> arguments =
        Stream.concat(Stream.of(kind.name(), folder.toString()), Stream.of(rest));
    owner = jvm.start(Owner.class, arguments.toArray(String[]::new));
    BufferedReader output = owner.inputReader();
    assertThat(output.readLine()).isEqualTo("ready");
    scratch = Path.of(output.readLine());
    fences = output.readLine();
  }

  /** Unlike the process's own method, this does not first close the owner's input. */
  private void killOwner() {
    owner.toHandle().destroyForcibly();
  }

  private void assertNothingLeftAfter(Runnable death) {
    List<Long> pids = Scripts.awaitPids(folder, 4);
    assertThat(pids).allMatch(Scripts::running);
    death.run();
    UninterruptibleWait.until(
        PROMISED,
        () -> pids.stream().noneMatch(Scripts::running) && Scripts.traces(scratch).isEmpty());
    assertThat(pids).noneMatch(Scripts::running);
    assertThat(Scripts.traces(scratch)).isEmpty();
  }
}
