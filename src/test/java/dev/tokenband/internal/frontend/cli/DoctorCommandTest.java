package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@NeedsServer
class DoctorCommandTest {
  @TempDir Path folder;

  @Test
  void listsTheServerAndEveryFenceAndSensor() {
    CommandRun run =
        CommandRun.of(
            new DoctorCommand(),
            "--release",
            Binaries.DEFAULT_RELEASE,
            "--cache",
            installedCache());

    assertThat(run.exitCode()).isZero();
    assertThat(run.out())
        .containsPattern("yes +llama-server .*release 9222, version \\d")
        .containsPattern("yes +llama-tokenize")
        .containsPattern("yes +RSS +[1-9]");
    for (String name : List.of("NETNS", "CGROUP", "QUIET", "lifeline", "steal", "VRAM")) {
      assertThat(run.out()).containsPattern("(yes|no) +" + name + "  +\\S");
    }
  }

  @Test
  void saysHowAMissingServerComesAndInstallsNothing() {
    CommandRun run = CommandRun.of(new DoctorCommand(), "--release", "8646", "--cache", folder);

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("The first test installs release 8646 in " + folder);
    assertThat(Binaries.findInstalled("", "8646", folder)).isEmpty();
  }

  @Test
  void aServerThatCannotStartIsAFinding() {
    Path broken = folder.resolve("llama-server");
    Disk.replace(
        broken, "#!/bin/sh\necho 'libcuda.so.1: cannot open shared object file'\nexit 127\n");
    assertThat(broken.toFile().setExecutable(true)).isTrue();

    CommandRun run = CommandRun.of(new DoctorCommand(), "--binary", broken, "--cache", folder);

    assertThat(run.exitCode()).isEqualTo(Main.FINDING);
    assertThat(run.out()).contains("exit code 127", "libcuda.so.1", "Sensors");
  }

  @Test
  void aMistypedPathIsWrongUse() {
    CommandRun run = CommandRun.of(new DoctorCommand(), "--binary", folder.resolve("none"));

    assertThat(run.exitCode()).isEqualTo(Main.WRONG_USE);
    assertThat(run.err()).contains("does not exist");
  }

  private static Path installedCache() {
    RealServer.binary();
    return RealServer.cache();
  }
}
