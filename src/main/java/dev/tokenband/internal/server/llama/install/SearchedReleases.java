package dev.tokenband.internal.server.llama.install;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Progress;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Installs the releases that a search tries, and removes the longest unused when they outgrow their
 * room. A release that was installed for a test is never removed.
 */
public final class SearchedReleases {
  /** It holds the time at which a search last used the release. */
  private static final String MARKER = "tokenband-searched";

  /** The two that are being held against each other. */
  private static final int ALWAYS_KEPT = 2;

  private final Path cache;
  private final boolean offline;
  private final long limitBytes;
  private final List<Path> ends;

  public SearchedReleases(Path cache, boolean offline, long limitBytes, List<String> ends) {
    this.cache = cache;
    this.offline = offline;
    this.limitBytes = limitBytes;
    this.ends = ends.stream().map(this::folderOf).toList();
  }

  private Path folderOf(String release) {
    return new InstallFolder(cache, Release.parse(release)).path();
  }

  public void fetch(String release, Progress progress) {
    fetch(release, () -> Binaries.locate("", release, cache, offline, progress));
  }

  void fetch(String release, Runnable install) {
    Path marker = folderOf(release).resolve(MARKER);
    boolean missing = Binaries.findInstalled("", release, cache).isEmpty();
    if (missing) {
      install.run();
    }
    if (missing || Files.exists(marker)) {
      Disk.replace(marker, Instant.now().toString());
    }
    if (missing) {
      makeRoom(Disk.folderOf(Disk.folderOf(marker)));
    }
  }

  private void makeRoom(Path servers) {
    List<Path> newestFirst =
        Stream.of(requireNonNullElse(servers.toFile().listFiles(), new File[0]))
            .map(File::toPath)
            .filter(folder -> Files.exists(folder.resolve(MARKER)) && !ends.contains(folder))
            .sorted(
                Comparator.comparing((Path folder) -> KernelFiles.read(folder.resolve(MARKER)))
                    .reversed())
            .toList();
    long bytes = 0;
    for (int i = 0; i < newestFirst.size(); i++) {
      bytes += FileUtils.sizeOfDirectory(newestFirst.get(i).toFile());
      if (i >= ALWAYS_KEPT && bytes > limitBytes) {
        InstallFolder.remove(newestFirst.get(i));
      }
    }
  }
}
