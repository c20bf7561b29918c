package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class FencedLaunchTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(HostKind.class)
  void closeLeavesNothingOfAnUnrulyFrozenServerAndSparesItsNeighbour(HostKind kind) {
    kind.assumePresent();
    try (FencedLaunch launch = kind.prepare(FencePlan.NONE);
        FencedLaunch other = kind.prepare(FencePlan.NONE)) {
      ServerProcess server = Scripts.start(launch, folder, Scripts.UNRULY);
      ServerProcess neighbour = Scripts.start(other, folder.resolve("other"), "exec sleep 300");
      List<Long> pids = Scripts.awaitPids(folder, 4);
      // A process shows no environment, and so no marker, while it changes its program.
      Scripts.await(
          () ->
              pids.stream()
                      .filter(
                          pid ->
                              KernelFiles.read(KernelFiles.proc(pid, "cmdline"))
                                  .startsWith("sleep"))
                      .count()
                  == 3);
      assertThat(server.pids())
          .startsWith(server.pid())
          .containsAll(pids)
          .doesNotContain(neighbour.pid());
      assertThat(server.freeze()).isEqualTo(kind != HostKind.NO_SHELL);

      server.close();
      server.close();

      assertThat(pids).noneMatch(Scripts::running);
      assertThat(Scripts.traces(launch.scratch())).isEmpty();
      assertThat(server.onExit()).isCompletedWithValue(137);
      assertThat(server.killedForMemory()).isFalse();
      assertThat(Scripts.running(neighbour.pid())).isTrue();
    }
  }

  @Test
  void anInterruptedThreadStillCleansUpAndStaysInterrupted() {
    FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder);
    Scripts.start(launch, folder, Scripts.UNRULY, "touch", folder + "/stopped");
    List<Long> pids = Scripts.awaitPids(folder, 4);

    Thread.currentThread().interrupt();
    launch.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(pids).noneMatch(Scripts::running);
    assertThat(Scripts.traces(launch.scratch())).isEmpty();
    assertThat(folder.resolve("stopped")).exists();
  }

  @Test
  void aLaunchThatNeverStartsLeavesNothing() throws IOException {
    FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(launch.scratch())))
        .isEqualTo("rwx------");
    launch.close();
    assertThat(Scripts.traces(launch.scratch())).isEmpty();
  }

  @Test
  void argumentsAndEnvironmentArriveUnchangedAndNothingElseDoes() {
    String show = "printf '[%s]' \"$@\" \"$ONLY\" \"${HOME-unset}\"; cat; exit 3";
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      ServerProcess server =
          launch.start(
              List.of("sh", "-c", show, "sh", " a b ", "", "$HOME;`id`", "'\"", "${x}", "\n"),
              Map.of("ONLY", "one two"),
              folder.resolve("server.log"),
              Secrets.NONE,
              List.of());
      assertThat(Scripts.exitCode(server)).isEqualTo(3);
      assertThat(Scripts.log(folder))
          .isEqualTo("[ a b ][][$HOME;`id`]['\"][${x}][\n][one two][unset]");
    }
  }

  @Test
  void pathsMayHoldSpacesAccentsAndTwoHundredCharacters() throws IOException {
    assumeTrue(System.getProperty("sun.jnu.encoding").equals("UTF-8"), "needs a UTF-8 locale");
    Path odd = Files.createDirectories(folder.resolve("l'été $HOME " + "x".repeat(200)));
    Path program = Files.writeString(odd.resolve("sérveur x"), "#!/bin/sh\necho \"$0\"\n");
    program.toFile().setExecutable(true);
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, odd)) {
      ServerProcess server =
          launch.start(
              List.of(program.toString()),
              Map.of(),
              odd.resolve("server.log"),
              Secrets.NONE,
              List.of());
      assertThat(Scripts.exitCode(server)).isZero();
      assertThat(Scripts.log(odd)).isEqualTo(program.toString());
      assertThat(launch.socket().isPresent()).isEqualTo(HostTools.CURRENT.netns().available());
    }
  }

  @Test
  void aFolderTooLongForASocketCostsTheNamespaceAndSaysSo() throws IOException {
    assumeTrue(HostTools.CURRENT.netns().available());
    Path unusable = Files.createFile(folder.resolve("file"));
    Path deep = folder.resolve("x".repeat(200));
    try (FencedLaunch launch =
        new FencedLaunch(
            new FenceResources(HostTools.CURRENT, FencePlan.NONE, true, List.of(unusable, deep)))) {
      assertThat(launch.scratch()).hasParentRaw(deep);
      assertThat(launch.socket()).isEmpty();
      assertThat(launch.unavailable().get(Fence.NETNS)).contains("too long a path for a socket");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "tokenband-no-such-program, it is not on the PATH",
    "/tokenband/no/such/file, no such file",
    "/proc/version, it is not executable"
  })
  void aProgramThatCannotRunIsNamedBeforeTheStart(String program, String cause) {
    for (boolean asStopCommand : List.of(false, true)) {
      FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder);
      List<String> command = List.of(asStopCommand ? "true" : program);
      List<String> stop = asStopCommand ? List.of(program) : List.of();
      assertThatThrownBy(
              () -> launch.start(command, Map.of(), folder.resolve("log"), Secrets.NONE, stop))
          .isInstanceOf(TokenbandException.class)
          .hasMessageStartingWith("Cannot run " + program + ": " + cause);
      assertThat(Scripts.traces(launch.scratch())).isEmpty();
    }
  }

  @Test
  void aCrashIsReportedEvenWhileAChildKeepsThePipeOpen() {
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      ServerProcess server =
          Scripts.start(launch, folder, "sleep 300 & echo last >&2; kill -SEGV $$");
      assertThat(Scripts.exitCode(server)).isEqualTo(139);
      assertThat(Scripts.log(folder)).isEqualTo("last");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WHOLE", "NO_CGROUP"})
  void aDaemonIsTheServerOnceItsWrapperHasLeft(HostKind kind) throws IOException {
    String script =
        """
        cd "$1"
        setsid sh -c 'echo $$ >>pids; for f in speak end; do
          until [ -e $f ]; do sleep 0.02; done; echo $f; done' &
        """;
    try (FencedLaunch launch = kind.prepare(FencePlan.NONE)) {
      ServerProcess server = Scripts.start(launch, folder, script);
      List<Long> daemon = Scripts.awaitPids(folder, 1);
      Scripts.await(() -> ProcessHandle.of(server.pid()).isEmpty());
      Files.createFile(folder.resolve("speak"));
      Scripts.await(() -> Scripts.log(folder).equals("speak"));
      assertThat(server.pids()).containsAll(daemon);
      assertThat(server.onExit()).isNotDone();

      Files.createFile(folder.resolve("end"));
      assertThat(Scripts.exitCode(server)).isZero();
      assertThat(Scripts.log(folder)).isEqualTo("speak\nend");
    }
  }

  @Test
  void theStopCommandRunsOnceOnALiveServerAndItsFailureIsLogged() {
    String stop =
        "cd \"$0\"; kill -0 $(cat pids) && echo \"$GREETING\" >>stopped; echo no hunter2; exit 7";
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, false, folder)) {
      Scripts.start(
          launch,
          folder,
          "echo $$ >\"$1/pids\"; exec sleep 300",
          "sh",
          "-c",
          stop,
          folder.toString());
      Scripts.awaitPids(folder, 1);
    }
    assertThat(KernelFiles.read(folder.resolve("stopped")))
        .startsWith("it's $me\n")
        .hasLineCount(2);
    assertThat(Scripts.log(folder)).isEqualTo("[tokenband] stopCommand exited with 7: no ***");
  }

  @ParameterizedTest
  @EnumSource(names = "NO_SHELL", mode = EnumSource.Mode.EXCLUDE)
  void freezeHasStoppedEveryProcessWhenItReturns(HostKind kind) throws Exception {
    kind.assumePresent();
    String script =
        """
        cd "$1"
        work='echo $$ >>pids; while :; do printf x >>$0; done'
        (setsid sh -c "$work" daemon &)
        sh -c "$work" child
        """;
    File daemon = folder.resolve("daemon").toFile();
    File child = folder.resolve("child").toFile();
    try (FencedLaunch launch = kind.prepare(FencePlan.NONE)) {
      ServerProcess server = Scripts.start(launch, folder, script);
      Scripts.awaitPids(folder, 2);
      for (int round = 0; round < 5; round++) {
        assertThat(server.freeze()).isTrue();
        long daemonWrote = daemon.length();
        long childWrote = child.length();
        Thread.sleep(20);
        assertThat(List.of(daemon.length(), child.length()))
            .containsExactly(daemonWrote, childWrote);
        server.thaw();
        Scripts.await(() -> daemon.length() > daemonWrote && child.length() > childWrote);
      }
    }
  }

  @Test
  void theVariablesThatMacOsKeepsFromItsShellArriveUnderTheirOwnNames() {
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      ServerProcess server =
          launch.start(
              List.of("sh", "-c", "env | grep DYLD"),
              Map.of("DYLD_LIBRARY_PATH", "/a b/$c"),
              folder.resolve("server.log"),
              Secrets.NONE,
              List.of());

      assertThat(Scripts.exitCode(server)).isZero();
      assertThat(Scripts.log(folder)).isEqualTo("DYLD_LIBRARY_PATH=/a b/$c");
    }
  }
}
