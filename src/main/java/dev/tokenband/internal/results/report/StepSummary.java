package dev.tokenband.internal.results.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.PathLock;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** GitHub's job summary, a file that every fork and every module of a build writes to. */
final class StepSummary {
  private StepSummary() {}

  /** Appends a block, or replaces the one that an earlier fork wrote for the same {@code owner}. */
  static void put(Path file, String owner, String markdown) {
    String id = Hashes.sha256(owner).substring(0, 12);
    String open = "<!-- tokenband " + id + " -->\n";
    String close = "<!-- /tokenband " + id + " -->\n";
    String block = open + "\n" + markdown + "\n" + close;
    Path lockFile = file.resolveSibling(file.getFileName() + ".tokenband-lock");
    try (PathLock unused = PathLock.acquire(lockFile, () -> {})) {
      // Latin-1 maps bytes one to one, so what others wrote survives in any encoding.
      String before = Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
      int start = before.indexOf(open);
      int end = start < 0 ? -1 : before.indexOf(close, start);
      if (end < 0) {
        Disk.append(file, (before.isEmpty() ? "" : "\n\n") + block);
        return;
      }
      // In place, because the runner may have mounted this very file into a container.
      try (OutputStream out = Files.newOutputStream(file)) {
        out.write(before.substring(0, start).getBytes(StandardCharsets.ISO_8859_1));
        out.write(block.getBytes(UTF_8));
        out.write(before.substring(end + close.length()).getBytes(StandardCharsets.ISO_8859_1));
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("write the step summary " + file, e);
    }
  }
}
