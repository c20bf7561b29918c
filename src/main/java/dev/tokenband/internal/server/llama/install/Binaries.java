package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Finds the llama-server to run, and installs one where there is none. */
public final class Binaries {
  public static final String DEFAULT_RELEASE = "9222";

  private Binaries() {}

  /**
   * The server that {@code binary} or {@code release} names. With both empty, the one on PATH, or
   * else the default release.
   *
   * @param binary a path, or a bare name to look for on PATH
   */
  public static ServerBinary locate(
      String binary, String release, Path cache, boolean offline, Progress progress) {
    return findInstalled(binary, release, cache)
        .orElseGet(() -> install(releaseOrDefault(release), cache, offline, progress));
  }

  /** What {@link #locate} would return, or empty where it would have to install. */
  public static Optional<ServerBinary> findInstalled(String binary, String release, Path cache) {
    if (!binary.isBlank() && !release.isBlank()) {
      throw new TokenbandException(
          "Both the binary %s and the release %s are given. Keep one of them."
              .formatted(binary, release));
    }
    if (!binary.isBlank()) {
      return Optional.of(named(binary.strip()));
    }
    Optional<ServerBinary> onPath =
        release.isBlank() ? onPath(ServerBinary.NAME) : Optional.empty();
    return onPath.or(() -> new InstallFolder(cache, releaseOrDefault(release)).installed());
  }

  /** Throws unless {@code release} reads like 9222, b9222 or 7880:cuda. */
  public static void validateRelease(String release) {
    Release.parse(release);
  }

  private static Release releaseOrDefault(String release) {
    return Release.parse(release.isBlank() ? DEFAULT_RELEASE : release);
  }

  private static ServerBinary install(
      Release release, Path cache, boolean offline, Progress progress) {
    if (offline) {
      throw new TokenbandException(
          "llama.cpp %s is not installed in %s, and tokenband.offline forbids installing it. Run once without that setting, or name a llama-server with tokenband.binary."
              .formatted(release, cache));
    }
    return new InstallFolder(cache, release).install(sourceFor(release, System.getenv()), progress);
  }

  static ReleaseSource sourceFor(Release release, Map<String, String> environment) {
    // conda-forge has no build for ROCm, and tags are GitHub's.
    boolean onlyGitHub = release.backend() == Release.Backend.ROCM || release.isTag();
    Optional<ReleaseSource> conda =
        onlyGitHub || release.source().equals(Release.GITHUB)
            ? Optional.empty()
            : CondaForge.find(environment);
    if (conda.isEmpty() && release.source().equals(Release.CONDA)) {
      throw new TokenbandException(
          "llama.cpp "
              + release
              + (onlyGitHub
                  ? " is offered only by GitHub. Remove @conda."
                  : " needs micromamba, mamba or conda on PATH. Install one, or remove @conda."));
    }
    return conda.orElseGet(() -> GitHubReleases.official(environment));
  }

  private static Optional<ServerBinary> onPath(String name) {
    return Programs.find(name.replaceFirst("\\.exe$", ""))
        .map(file -> new ServerBinary(file, "PATH", Map.of()));
  }

  private static ServerBinary named(String binary) {
    Path file = UserPaths.of("The server binary", binary);
    if (!binary.contains("/") && !binary.contains(File.separator)) {
      String advice = "Give its path, as in ./" + binary + ", or add its folder to PATH.";
      return onPath(binary).orElseThrow(() -> unusable(binary, "is not on PATH", advice));
    }
    if (Files.isDirectory(file)) {
      Path likely = ServerBinary.within(file).orElse(file.resolve(ServerBinary.NAME));
      throw unusable(file, "is a folder", "Name the program itself, such as " + likely + ".");
    }
    if (!Files.exists(file)) {
      throw unusable(
          file, "does not exist", "Correct the path, or leave it out to have llama.cpp installed.");
    }
    if (!Files.isRegularFile(file) || !Files.isExecutable(file)) {
      throw unusable(
          file, "is not executable", "Check that it is a llama-server, then run chmod +x on it.");
    }
    return new ServerBinary(file, "given path", Map.of());
  }

  private static TokenbandException unusable(Object binary, String problem, String advice) {
    return new TokenbandException("The server binary " + binary + " " + problem + ". " + advice);
  }
}
