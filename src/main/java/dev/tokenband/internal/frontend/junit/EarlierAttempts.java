package dev.tokenband.internal.frontend.junit;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.run.compare.StartJournal;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.stream.Stream;

/** The files of a test's earlier attempts in this build, in attempt-1, attempt-2 and so on. */
final class EarlierAttempts {
  private static final String PREFIX = "attempt-";

  private EarlierAttempts() {}

  static void keep(Path testFolder, int attempt) {
    Path kept = Disk.createFolder(testFolder.resolve(PREFIX + attempt));
    for (Path file : entriesOf(testFolder).filter(EarlierAttempts::isResult).toList()) {
      // Under its own name, the receipt would count as another test in the report.
      String name = file.getFileName() + (file.endsWith(TestReceipt.FILE_NAME) ? ".earlier" : "");
      try {
        Files.move(file, kept.resolve(name), StandardCopyOption.REPLACE_EXISTING);
      } catch (IOException e) {
        throw TokenbandException.cannot("keep " + file, e);
      }
    }
  }

  /** The next attempt goes on from the starts of an unfinished comparison. */
  private static boolean isResult(Path entry) {
    return Files.isRegularFile(entry) && !entry.endsWith(StartJournal.FILE_NAME);
  }

  /** Clears away those of an earlier build. */
  static void delete(Path testFolder) {
    entriesOf(testFolder)
        .filter(entry -> String.valueOf(entry.getFileName()).matches(PREFIX + "\\d+"))
        .forEach(Disk::deleteTree);
  }

  private static Stream<Path> entriesOf(Path folder) {
    return Arrays.stream(requireNonNullElse(folder.toFile().list(), new String[0]))
        .map(folder::resolve);
  }
}
