package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** What is set up around one server before it starts, and must be gone afterwards. */
final class FenceResources {
  static final String MARKER_NAME = "TOKENBAND_FENCE";

  /** The longest socket path on macOS. Linux allows 107 bytes. */
  private static final int MAX_SOCKET_BYTES = 103;

  private static final Duration REMOVAL_LIMIT = Duration.ofSeconds(5);

  final String id = Hashes.uniqueName();
  final HostTools host;
  final Cgroup cgroup;
  final Lifeline lifeline;
  final Path scratch;
  final Netns netns;

  /**
   * Whether the process only asks an engine for a container, which then has a cgroup of its own.
   */
  volatile boolean engineClient;

  /**
   * The lifeline is told of each resource before it is created, so a crash at any moment leaks
   * nothing.
   */
  FenceResources(HostTools host, FencePlan plan, boolean wantNetns, List<Path> scratchParents) {
    this.host = host;
    String name = "tokenband-" + id;
    Netns offered =
        wantNetns ? host.netns() : Netns.none("this server is reached over the network");
    CgroupLayout layout = CgroupLayout.choose(host.cgroupTrees(), plan, name);
    cgroup = new Cgroup(layout);
    lifeline = Lifeline.start(host, marker(), layout.folders());
    try {
      cgroup.create(plan);
      scratch = createScratch(scratchParents, name);
    } catch (RuntimeException e) {
      lifeline.release(cgroup.remove());
      throw e;
    }
    netns =
        offered.available() && socket().toString().getBytes(UTF_8).length > MAX_SOCKET_BYTES
            ? Netns.none(scratch + " is too long a path for a socket; make /tmp writable")
            : offered;
  }

  String marker() {
    return MARKER_NAME + "=" + id;
  }

  Path socket() {
    return scratch.resolve("server.sock");
  }

  /** Never throws. The lifeline tries again to remove whatever is left. */
  void remove(boolean serverEnded) {
    boolean clean = serverEnded && UninterruptibleWait.until(REMOVAL_LIMIT, cgroup::remove);
    try {
      Disk.deleteTree(scratch);
    } catch (TokenbandException | UncheckedIOException e) {
      clean = false;
    }
    // Elsewhere than on Linux, only the lifeline can find a daemon by its environment.
    lifeline.release(clean && KernelFiles.ON_LINUX);
  }

  private Path createScratch(List<Path> parents, String name) {
    IOException failure = new IOException("no folder to put it in");
    for (Path parent : parents) {
      Path folder = parent.toAbsolutePath().resolve(name);
      lifeline.watchScratch(folder);
      try {
        if (!Files.isDirectory(parent)) {
          Files.createDirectories(parent);
        }
        return Programs.onWindows()
            ? Files.createDirectory(folder)
            : Files.createDirectory(
                folder,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } catch (IOException e) {
        failure = e;
      }
    }
    throw TokenbandException.cannot("create a private folder in any of " + parents, failure);
  }
}
