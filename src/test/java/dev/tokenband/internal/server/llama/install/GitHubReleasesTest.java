package dev.tokenband.internal.server.llama.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.OtherJvm;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitHubReleasesTest {
  private static final String ARCHIVE = "llama-b9222-bin-ubuntu-x64.tar.gz";

  private final ReleaseSite site = new ReleaseSite();
  private final List<String> said = new ArrayList<>();
  @TempDir Path cache;

  @AfterEach
  void stopSite() {
    site.close();
  }

  @ParameterizedTest
  @CsvSource({
    "llama-b9222-bin-ubuntu-x64.tar.gz, llama-b9222/",
    "llama-b9222-bin-ubuntu-x64.tar.gz, ./",
    "llama-b9222-bin-ubuntu-x64.zip, build/bin/"
  })
  void installsAProgramThatRunsBesideItsLibraries(String archive, String top) throws IOException {
    site.offer(
        archive,
        SampleArchives.of(
            archive,
            top + "libllama.so -> libllama.so.0",
            top + "libllama.so.0",
            top + "llama-server",
            top + "llama-tokenize"));

    ServerBinary server = install("9222");

    Path folder = cache.resolve("servers/9222-cpu");
    assertThat(
            Programs.run(List.of(server.executable().toString()), Duration.ofMinutes(1)).output())
        .isEqualTo("unpacked\n");
    assertThat(server.sibling("llama-tokenize")).isPresent();
    assertThat(server.env().get("LD_LIBRARY_PATH")).startsWith(folder.toString());
    assertThat(folder.resolve("libllama.so")).isSymbolicLink().hasContent(SampleArchives.SCRIPT);
    assertThat(folder.resolve(archive)).doesNotExist();
    assertThat(said)
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("Installing llama.cpp 9222 from GitHub into " + folder),
            line -> assertThat(line).startsWith("Downloading " + archive),
            line -> assertThat(line).startsWith("Installed llama.cpp 9222"));
    assertThat(Binaries.locate("", "b9222", cache, true, Progress.SILENT)).isEqualTo(server);
  }

  @Test
  void putsTheCudaRuntimeBesideTheProgram() throws IOException {
    String programs = "llama-b9222-bin-ubuntu-cuda-12.8-x64.tar.gz";
    site.offer(programs, SampleArchives.of(programs, "llama-b9222/llama-server"));
    site.offer("cudart-" + programs, SampleArchives.of(programs, "cudart/libcudart.so.12"));

    assertThat(install("9222:cuda").executable().resolveSibling("libcudart.so.12")).exists();
  }

  @Test
  void refusesAnArchiveWithAnotherHash() throws IOException {
    site.offer(ARCHIVE, server()).put("digest", "sha256:" + "0".repeat(64));
    assertRefused("9222", "but GitHub publishes sha256:000");
  }

  @Test
  void doesNotDownloadWhatItCannotCheck() throws IOException {
    site.offer(ARCHIVE, server()).putNull("digest");
    assertRefused("9222", "publishes no SHA-256");
    assertThat(site.downloads()).isZero();
  }

  @Test
  void noticesADownloadThatEndsEarly() throws IOException {
    site.offer(ARCHIVE, server()).put("size", 1 << 20);
    assertRefused("9222", "ended early");
  }

  @Test
  void givesUpOnADownloadThatStalls() throws IOException {
    site.offer(ARCHIVE, server());
    CompletableFuture<Void> testOver = new CompletableFuture<>();
    site.beforeDownload = testOver::join;
    ReleaseSource impatient =
        new GitHubReleases(site.tags(), ReleaseSite.LINUX, "", Duration.ofMillis(300));
    try {
      assertThatThrownBy(() -> install("9222", impatient)).hasMessageContaining("timed out");
    } finally {
      testOver.complete(null);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "9223, 200, Not every build number is a release",
    "9222, 403, Set GITHUB_TOKEN",
    "9222, 500, Try again later",
    "9222:vulkan, 200, no archive of llama.cpp 9222:vulkan for ubuntu-x64"
  })
  void saysWhyAReleaseIsNotToBeHad(String release, int status, String message) throws IOException {
    site.offer(ARCHIVE, server());
    site.listingStatus = status;
    assertRefused(release, message);
  }

  @Test
  void refusesAnArchiveWithoutAServer() throws IOException {
    site.offer(ARCHIVE, SampleArchives.of(ARCHIVE, "main"));
    assertRefused("9222", "holds no llama-server");
  }

  @ParameterizedTest
  @CsvSource({
    "tar.gz, ../../../outside",
    "zip, ../../../outside",
    "tar.gz, CACHE/outside",
    "zip, CACHE/outside",
    "tar.gz, up -> ../../..",
    "zip, up -> ../../..",
    "tar.gz, up -> CACHE"
  })
  void refusesEntriesThatLeadOutOfTheFolder(String format, String entry) throws IOException {
    String archive = ARCHIVE.replace("tar.gz", format);
    site.offer(
        archive,
        SampleArchives.of(
            archive, "llama-server", entry.replace("CACHE", cache.toString()), "up/outside"));
    assertRefused("9222", "may lead out of its folder");
    assertThat(cache.resolve("outside")).doesNotExist();
  }

  @Test
  void sendsTheTokenForTheListingOnly() throws IOException {
    site.offer(ARCHIVE, server());
    install(
        "9222",
        new GitHubReleases(site.tags(), ReleaseSite.LINUX, "made-up\n", Duration.ofMinutes(1)));
    assertThat(site.requests)
        .containsExactly(
            "/tags/b9222 Bearer made-up", "/download/" + ARCHIVE, "/storage/" + ARCHIVE);
  }

  @Test
  void redoesAnInstallThatWasCutOff() throws IOException {
    site.offer(ARCHIVE, server());
    Disk.replace(cache.resolve("servers/9222-cpu/bin/llama-server"), "half");

    assertThat(Binaries.findInstalled("", "9222", cache)).isEmpty();
    assertThat(install("9222").executable()).hasContent(SampleArchives.SCRIPT);
  }

  @Test
  void twoJvmsInstallOnce() throws IOException {
    site.offer(ARCHIVE, server());
    // The first download is held back until both JVMs have set out to install.
    site.beforeDownload =
        () -> {
          long start = System.nanoTime();
          while (!(Files.exists(cache.resolve("a")) && Files.exists(cache.resolve("b")))
              && Numbers.secondsSince(start) < 50) {
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
          }
        };

    var first = OtherJvm.start(Installer.class, Map.of(), site.tags(), cache, "a");
    var second = OtherJvm.start(Installer.class, Map.of(), site.tags(), cache, "b");

    assertThat(List.of(first.join(), second.join()))
        .allSatisfy(result -> assertThat(result.output()).endsWith(SampleArchives.SCRIPT));
    assertThat(site.downloads()).isOne();
  }

  static final class Installer {
    private Installer() {}

    public static void main(String[] args) throws IOException {
      InstallFolder folder = new InstallFolder(Path.of(args[1]), Release.parse("9222"));
      ReleaseSource source = ReleaseSite.source(URI.create(args[0]));
      Files.createFile(Path.of(args[1], args[2]));
      System.out.print(Files.readString(folder.install(source, Progress.SILENT).executable()));
    }
  }

  private static byte[] server() throws IOException {
    return SampleArchives.of(ARCHIVE, "llama-b9222/llama-server");
  }

  private ServerBinary install(String release) {
    return install(release, ReleaseSite.source(site.tags()));
  }

  private ServerBinary install(String release, ReleaseSource source) {
    return new InstallFolder(cache, Release.parse(release)).install(source, said::add);
  }

  private void assertRefused(String release, String message) {
    assertThatThrownBy(() -> install(release))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContaining(message);
    assertThat(cache.resolve("servers")).isDirectoryNotContaining(Files::isDirectory);
  }

  @Test
  void aTagInstallsTheBuildThatItNames() throws IOException {
    site.offer(ARCHIVE, SampleArchives.of(ARCHIVE, "./llama-server"));
    assertThatThrownBy(() -> install("v0.9.0")).hasMessageContaining("names no build");

    site.offer("nightly-tag.txt", "b9222\n".getBytes(StandardCharsets.UTF_8));

    assertThat(install("v0.9.0").executable()).startsWith(cache.resolve("servers/v0.9.0-cpu"));
  }
}
