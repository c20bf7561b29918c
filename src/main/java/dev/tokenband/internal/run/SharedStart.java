package dev.tokenband.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Disk;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** One start of a shared server, and its log, of which each test gets its own part. */
final class SharedStart {
  private final RunningServer server;
  private final Path log;
  private final long readyBytes;
  private long testStartBytes;

  SharedStart(RunningServer server, Path log) {
    this.server = server;
    this.log = log;
    readyBytes = log.toFile().length();
    testStartBytes = readyBytes;
  }

  RunningServer server() {
    return server;
  }

  void beginTest() {
    testStartBytes = log.toFile().length();
  }

  /** Writes the lines of the start, then those since this test began. */
  void copyExcerptTo(Path file) {
    Disk.replace(
        file,
        out -> {
          // An attached server has no log.
          if (Files.exists(log)) {
            try (InputStream in = Files.newInputStream(log)) {
              IOUtils.copyLarge(in, out, 0, readyBytes);
              if (testStartBytes > readyBytes) {
                out.write(
                    ("\n[tokenband] The lines of earlier tests are in " + log + "\n")
                        .getBytes(UTF_8));
              }
              in.skipNBytes(testStartBytes - readyBytes);
              in.transferTo(out);
            }
          }
        });
  }
}
