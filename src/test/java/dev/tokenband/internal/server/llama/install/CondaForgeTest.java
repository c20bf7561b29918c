package dev.tokenband.internal.server.llama.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.Scripts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CondaForgeTest {
  @TempDir Path folder;

  @Test
  @Tag("compat")
  void installsTheRealPackageIntoAnEmptyCache() {
    ReleaseSource conda = CondaForge.find(System.getenv()).orElseThrow();
    Path cache = folder.resolve("a new cache");

    ServerBinary server =
        new InstallFolder(cache, Release.parse("9222")).install(conda, Progress.SILENT);

    assertThat(server.executable()).startsWith(cache);
    assertThat(
            Programs.run(List.of(server.executable().toString(), "--help"), Duration.ofMinutes(1))
                .output())
        .contains("--ctx-size");
    assertThat(Binaries.findInstalled("", "9222", cache)).contains(server);
  }

  @Test
  @Tag("compat")
  void findsVulkanInTheRealCpuPackage() {
    ReleaseSource conda = CondaForge.find(System.getenv()).orElseThrow();

    ServerBinary server =
        new InstallFolder(folder, Release.parse("9222:vulkan")).install(conda, Progress.SILENT);

    assertThat(BuildLibraries.of(server).keySet()).anyMatch(name -> name.contains("ggml-vulkan"));
  }

  @Test
  void refusesACpuPackageThatLacksTheBackEnd() {
    ReleaseSource conda =
        new CondaForge(
            Scripts.write(
                folder.resolve("mamba"),
                """
                [ "$9" = 'llama.cpp=7=cpu*' ] && mkdir -p "$5/bin" "$5/lib" && cd "$5" &&
                  touch bin/llama-server lib/libggml-metal.dylib && chmod +x bin/llama-server
                """));
    InstallFolder metal = new InstallFolder(folder, Release.parse("7:metal"));
    InstallFolder vulkan = new InstallFolder(folder, Release.parse("7:vulkan"));

    assertThat(metal.install(conda, Progress.SILENT).origin()).isEqualTo("release 7:metal");
    assertThatThrownBy(() -> vulkan.install(conda, Progress.SILENT))
        .hasMessageStartingWith("conda-forge's llama.cpp 7 has no vulkan back end");
    assertThat(vulkan.installed()).isEmpty();
  }

  @Test
  void quotesAFailedInstallWithoutItsCredentialsAndKeepsNothing() {
    Path tool =
        Scripts.write(
            folder.resolve("mamba"),
            "mkdir -p \"$5/bin\"; echo \"$@\"; echo 'no answer from https://me:hunter2@mirror.invalid/t/tk-1/x'; exit 1");
    InstallFolder target = new InstallFolder(folder, Release.parse("7880:cuda"));

    assertThatThrownBy(() -> target.install(new CondaForge(tool), Progress.SILENT))
        .hasMessageStartingWith("mamba could not install llama.cpp=7880=cuda*.")
        .hasMessageContainingAll(
            "CONDA_OVERRIDE_CUDA", "--channel conda-forge --override-channels", "no answer from")
        .hasMessageNotContainingAny("hunter2", "tk-1");
    assertThat(folder.resolve("servers/7880-cuda")).doesNotExist();
  }
}
