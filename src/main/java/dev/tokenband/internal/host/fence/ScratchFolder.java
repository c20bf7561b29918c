package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import java.nio.file.Path;
import java.util.List;

/** A folder that is deleted when it is closed, and also if the JVM is killed first. */
public final class ScratchFolder implements AutoCloseable {
  private final Path folder;
  private final Lifeline lifeline;

  /** It need not exist yet. */
  public ScratchFolder(Path folder) {
    this.folder = folder;
    lifeline =
        Lifeline.start(
            HostTools.CURRENT, FenceResources.MARKER_NAME + "=" + Hashes.uniqueName(), List.of());
    lifeline.watchScratch(folder.toAbsolutePath());
  }

  @Override
  public void close() {
    try {
      Disk.deleteTree(folder);
    } finally {
      lifeline.release(true);
    }
  }
}
