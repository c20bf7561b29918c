package dev.tokenband.internal.server.llama.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class SearchedReleasesTest {
  @TempDir Path cache;

  private void install(String release) {
    Path folder = cache.resolve("servers/" + release + "-cpu");
    Disk.replace(folder.resolve("llama-server"), "x".repeat(1000));
    Disk.replace(folder.resolve("tokenband-installed"), "");
    assertThat(folder.resolve("llama-server").toFile().setExecutable(true)).isTrue();
  }

  @Test
  void theLongestUnusedGoesButNeverOneThatATestInstalled() {
    Stream.of("1", "5", "9").forEach(this::install);
    SearchedReleases searched = new SearchedReleases(cache, false, 3500, List.of("1", "9"));
    Stream.of("5", "2", "3", "4", "2", "6")
        .forEach(release -> searched.fetch(release, () -> install(release)));

    assertThat(ReleaseRange.list("1", "9", 100, cache, true))
        .containsExactly("1", "2", "4", "5", "6", "9");
  }

  @Test
  void theLastTwoStayWhateverTheLimit() {
    SearchedReleases searched = new SearchedReleases(cache, false, 0, List.of());
    Stream.of("2", "3", "4").forEach(release -> searched.fetch(release, () -> install(release)));

    assertThat(ReleaseRange.list("1", "9", 100, cache, true)).containsExactly("1", "3", "4", "9");
  }
}
