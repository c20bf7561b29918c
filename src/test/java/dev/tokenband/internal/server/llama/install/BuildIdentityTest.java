package dev.tokenband.internal.server.llama.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
class BuildIdentityTest {
  @TempDir Path folder;

  @Test
  void identifiesTheRealBuildWithEachLibraryOnce() {
    ServerBinary server = RealServer.binary();

    Setup.Build build = BuildIdentity.of(new BuildMemo(server, folder));

    assertThat(build.sha256()).isEqualTo(Hashes.sha256(server.executable()));
    assertThat(build.origin()).isEqualTo("release 9222");
    assertThat(build.version()).matches("\\d+ \\(\\w+\\)");
    assertThat(build.libraries().keySet())
        .anyMatch(name -> name.startsWith("libllama."))
        .anyMatch(name -> name.startsWith("libggml-cpu"));
    assertThat(build.libraries().values()).doesNotHaveDuplicates();
    assertThat(BuildIdentity.of(new BuildMemo(server, folder))).isEqualTo(build);
  }

  @Test
  void examinesABuildAgainOnlyOnceALibraryChanges() throws IOException {
    Path asked = folder.resolve("asked");
    ServerBinary server =
        server("echo >> '" + asked + "'; echo 'version: 0.4.1-dev (build 1, commit 7dbda0c)' >&2");
    Path library = folder.resolve("lib/libggml-cpu.so.0");
    Disk.replace(library, "one");
    Disk.replace(folder.resolve("lib/libz.so.1"), "unrelated");
    String stamp = BuildMemo.stamp(server);

    Setup.Build before = BuildIdentity.of(new BuildMemo(server, folder));
    assertThat(before.version()).isEqualTo("0.4.1-dev (build 1, commit 7dbda0c)");
    assertThat(BuildIdentity.of(new BuildMemo(server, folder))).isEqualTo(before);
    assertThat(Files.readAllLines(asked)).hasSize(1);

    Disk.replace(library, "two");
    assertThat(BuildMemo.stamp(server)).isNotEqualTo(stamp);
    assertThat(BuildIdentity.of(new BuildMemo(server, folder)).libraries())
        .isEqualTo(Map.of("libggml-cpu.so.0", Hashes.sha256("two")));
  }

  @Test
  void seesLibrariesOnTheLoaderPath() {
    Disk.replace(folder.resolve("bin/libllama.so"), "beside");
    Disk.replace(folder.resolve("other/libllama.so"), "elsewhere");
    ServerBinary server =
        server("").with(Map.of("LD_LIBRARY_PATH", folder.resolve("other").toString()));

    assertThat(BuildIdentity.of(new BuildMemo(server, folder)).libraries().values())
        .containsExactlyInAnyOrder(Hashes.sha256("beside"), Hashes.sha256("elsewhere"));
  }

  @Test
  void asksAWrapperAgainWhenItsEnvironmentChanges() {
    ServerBinary wrapper = server("echo \"version: $BUILD\"");

    assertThat(
            BuildIdentity.of(new BuildMemo(wrapper.with(Map.of("BUILD", "1")), folder)).version())
        .isEqualTo("1");
    assertThat(
            BuildIdentity.of(new BuildMemo(wrapper.with(Map.of("BUILD", "2")), folder)).version())
        .isEqualTo("2");
    assertThat(folder.resolve("builds")).doesNotExist();
  }

  @Test
  void recallsFromItsCacheUnlessThatIsBrokenOrUnwritable() throws IOException {
    ServerBinary server = RealServer.binary();
    Setup.Build build = BuildIdentity.of(new BuildMemo(server, folder));
    Path record;
    try (Stream<Path> files = Files.list(folder.resolve("builds"))) {
      record = files.findFirst().orElseThrow();
    }

    Disk.replace(record, Files.readString(record).replace(build.sha256(), "recalled"));
    assertThat(BuildIdentity.of(new BuildMemo(server, folder)).sha256()).isEqualTo("recalled");

    Disk.replace(record, "{\"stamp\": ");
    assertThat(BuildIdentity.of(new BuildMemo(server, folder))).isEqualTo(build);
    assertThat(BuildIdentity.of(new BuildMemo(server, record))).isEqualTo(build);
  }

  private ServerBinary server(String script) {
    return new ServerBinary(
        Scripts.write(folder.resolve("bin/llama-server"), script), "given path", Map.of());
  }
}
