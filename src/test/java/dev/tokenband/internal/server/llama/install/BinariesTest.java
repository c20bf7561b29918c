package dev.tokenband.internal.server.llama.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BinariesTest {
  @TempDir Path folder;

  @Test
  void takesAPathWithSpacesAndFindsItsSiblingsThroughALink() throws IOException {
    Path real = Scripts.write(folder.resolve("my build: new/llama-server"), "");
    Path tokenizer = Scripts.write(real.resolveSibling("llama-tokenize"), "");
    Path link = Files.createSymbolicLink(folder.resolve("server"), real);

    ServerBinary binary = locate(link.toString(), "");

    assertThat(binary.executable()).isEqualTo(link);
    assertThat(binary.sibling("llama-tokenize")).contains(tokenizer.toRealPath());
    assertThat(binary.sibling("llama-bench")).isEmpty();
  }

  @Test
  void looksForABareNameOnPath() {
    assertThat(locate("sh", ""))
        .isEqualTo(new ServerBinary(Programs.find("sh").orElseThrow(), "PATH", Map.of()));
  }

  @Test
  void prefersPathToTheDefaultReleaseButNotToANamedOne() {
    Scripts.write(folder.resolve("tools/llama-server"), "");
    Scripts.write(folder.resolve("servers/9222-cpu/bin/llama-server"), "");
    Disk.replace(folder.resolve("servers/9222-cpu/tokenband-installed"), "");

    var withServer =
        OtherJvm.start(Origins.class, Map.of("PATH", folder.resolve("tools").toString()), folder);
    var without = OtherJvm.start(Origins.class, Map.of("PATH", folder.toString()), folder);

    assertThat(withServer.join().output()).endsWith("PATH, release 9222");
    assertThat(without.join().output()).endsWith("release 9222, release 9222");
  }

  static final class Origins {
    private Origins() {}

    public static void main(String[] args) {
      System.out.print(origin("", args[0]) + ", " + origin("9222", args[0]));
    }

    private static String origin(String release, String cache) {
      return Binaries.locate("", release, Path.of(cache), true, Progress.SILENT).origin();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "no-such-llama-server, is not on PATH",
    "FOLDER/missing, does not exist",
    "FOLDER/notes.txt, chmod +x",
    "FOLDER, 'is a folder. Name the program itself, such as FOLDER/build/bin/llama-server.'"
  })
  void saysWhatIsWrongWithABinary(String binary, String message) {
    Disk.replace(folder.resolve("notes.txt"), "text");
    Scripts.write(folder.resolve("build/bin/llama-server"), "");

    assertThatThrownBy(() -> locate(binary.replace("FOLDER", folder.toString()), ""))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContaining(message.replace("FOLDER", folder.toString()));
  }

  @Test
  void refusesBothABinaryAndARelease() {
    assertThatThrownBy(() -> locate("sh", "9222")).hasMessageContaining("Keep one");
  }

  @Test
  void installsNothingOffline() {
    assertThatThrownBy(() -> locate("", "8646"))
        .hasMessageContainingAll("llama.cpp 8646", "tokenband.offline");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"9222, 9222", "b9222, 9222", "9222:cpu, 9222", "' 7880:CUDA ', 7880:cuda"})
  void readsAReleaseAsPeopleWriteIt(String written, String meant) {
    assertThat(Release.parse(written)).hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"latest", "0", "9222:", "9222:tpu", "../9222", "99999999999", "v0.4", "9222@pypi"})
  void refusesOtherReleases(String release) {
    assertThatThrownBy(() -> Binaries.validateRelease(release))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContainingAll(release, "7880:cuda");
  }

  @Test
  void turnsToGitHubOnlyWithoutACondaTool() {
    Map<String, String> path = Map.of("PATH", folder.toString());
    assertThat(Binaries.sourceFor(Release.parse("9222"), path).name()).isEqualTo("GitHub");

    Path conda = Scripts.write(folder.resolve("conda"), "");
    assertThat(Binaries.sourceFor(Release.parse("9222"), Map.of("CONDA_EXE", conda.toString())))
        .isEqualTo(new CondaForge(conda));

    Path micromamba = Scripts.write(folder.resolve("micromamba"), "");
    assertThat(Binaries.sourceFor(Release.parse("9222"), path))
        .isEqualTo(new CondaForge(micromamba));
  }

  private ServerBinary locate(String binary, String release) {
    return Binaries.locate(binary, release, folder, true, Progress.SILENT);
  }

  @Test
  void rocmComesFromGitHubAlthoughCondaIsThere() {
    Scripts.write(folder.resolve("micromamba"), "");

    assertThat(Binaries.sourceFor(Release.parse("9222:rocm"), Map.of("PATH", folder.toString())))
        .isInstanceOf(GitHubReleases.class);
  }

  @Test
  void theSourceCanBeChosen(@TempDir Path tools) throws IOException {
    Path conda = Files.createFile(tools.resolve("conda"));
    assertThat(conda.toFile().setExecutable(true)).isTrue();
    Map<String, String> withConda = Map.of("CONDA_EXE", conda.toString());

    assertThat(
            Stream.of("9222", "9222@conda", "9222:cuda@github", "v0.9.0")
                .map(release -> Binaries.sourceFor(Release.parse(release), withConda).name()))
        .containsExactly("conda-forge", "conda-forge", "GitHub", "GitHub");
    assertThatThrownBy(() -> Binaries.sourceFor(Release.parse("9222@conda"), Map.of()))
        .hasMessageContaining("needs micromamba");
  }
}
