package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.PathLock;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The place of one release in the cache. A conda environment cannot be moved, so it is built in
 * place, and counts as installed only once a marker file is written.
 */
final class InstallFolder {
  private static final String MARKER = "tokenband-installed";

  private final Release release;
  private final Path folder;

  InstallFolder(Path cache, Release release) {
    this.release = release;
    String name =
        release.id()
            + "-"
            + release.backend().word()
            + (release.source().isEmpty() ? "" : "-" + release.source());
    this.folder = cache.toAbsolutePath().resolve("servers").resolve(name);
  }

  Path path() {
    return folder;
  }

  /** Its marker goes first, so that half of it never counts as installed. */
  static void remove(Path folder) {
    Disk.deleteTree(folder.resolve(MARKER));
    Disk.deleteTree(folder);
  }

  Optional<ServerBinary> installed() {
    return Files.exists(folder.resolve(MARKER)) ? server() : Optional.empty();
  }

  /** Installs the release, unless another thread or process does so first. */
  @SuppressWarnings("try") // The lock is held, not used.
  ServerBinary install(ReleaseSource source, Progress progress) {
    Progress waiting = progress.atMostEvery(Duration.ofSeconds(10));
    Path lockFile = folder.resolveSibling(folder.getFileName() + ".lock");
    try (PathLock lock =
        PathLock.acquire(
            lockFile, () -> waiting.say("Waiting for another install of llama.cpp " + release))) {
      return installed().orElseGet(() -> installAfresh(source, progress));
    }
  }

  private ServerBinary installAfresh(ReleaseSource source, Progress progress) {
    long start = System.nanoTime();
    String what = "llama.cpp " + release + " from " + source.name();
    progress.say("Installing " + what + " into " + folder + " (once)");
    remove(folder);
    try {
      source.install(release, folder, progress);
      Optional<ServerBinary> server = server();
      if (server.isEmpty()) {
        throw new TokenbandException(
            what + " holds no llama-server. Choose a later release, or set tokenband.binary.");
      }
      Disk.replace(folder.resolve(MARKER), source.name() + "\n");
      String took = Numbers.duration(Numbers.secondsSince(start));
      progress.detail("Installed llama.cpp " + release + " in " + took);
      return server.get();
    } catch (TokenbandException e) {
      Disk.deleteTree(folder);
      throw e;
    }
  }

  private Optional<ServerBinary> server() {
    return ServerBinary.within(folder)
        .map(
            file ->
                new ServerBinary(
                    file, "release " + release, environmentFor(file), String.valueOf(release)));
  }

  /** Older Linux archives carry no search path for the libraries beside the program. */
  private Map<String, String> environmentFor(Path executable) {
    Path beside = Disk.folderOf(executable);
    if (!Files.exists(beside.resolve("libllama.so"))) {
      return Map.of();
    }
    String inherited = Objects.requireNonNullElse(System.getenv("LD_LIBRARY_PATH"), "");
    return Map.of("LD_LIBRARY_PATH", beside + (inherited.isEmpty() ? "" : ":" + inherited));
  }
}
