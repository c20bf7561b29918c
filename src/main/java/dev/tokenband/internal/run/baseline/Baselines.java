package dev.tokenband.internal.run.baseline;

import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.PathLock;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records baselines, and finds the one that a run is held against. */
public final class Baselines {
  /** The server starts of one recording. Each start has a bias of its own, so runs would not do. */
  public static final int STARTS = 8;

  private Baselines() {}

  /**
   * Checks the file, before any server starts. Returns false for a receipt or a registry sweep,
   * which is never written to: tokenband.record then judges as usual.
   */
  public static boolean isRecordable(BaselinePlan plan) {
    if (BaselineFile.read(plan.file()).isPresent()) {
      return true;
    }
    resultFile(plan);
    return false;
  }

  /** Adds or replaces one entry, from the series of each start. Returns the lines to print. */
  public static List<String> record(
      BaselinePlan plan,
      KeyMigration test,
      List<List<Series>> starts,
      Setup setup,
      Machine machine,
      @Nullable Double acceptance) {
    BaselineKey key = test.key();
    Recording recording = new Recording(plan, starts);
    BaselineFile.Entry entry = recording.entry(key, setup, machine, acceptance);
    Path file = realPath(plan.file());
    PathLock lock = PathLock.acquire(lockFile(), () -> {});
    try (lock) {
      List<BaselineFile.Entry> entries =
          test.apply(
              BaselineFile.read(file)
                  .orElseThrow(
                      () ->
                          new TokenbandException(
                              UserPaths.shown(file)
                                  + " is not a file of baselines, so it was left as it is. Give @ExpectBaseline another file.")));
      entries.removeIf(old -> BaselineKey.of(old).equals(BaselineKey.of(entry)));
      entries.add(entry);
      BaselineFile.write(file, entries);
    }
    return recording.report(key);
  }

  /** Only reads. {@code repeatCommand} runs this test again. */
  public static Baseline find(BaselinePlan plan, KeyMigration test, String repeatCommand) {
    BaselineKey key = test.key();
    return BaselineFile.read(plan.file())
        .map(test::apply)
        .map(
            entries ->
                Baseline.recorded(
                    plan, key, entries, repeatCommand + " -D" + Settings.RECORD + "=true"))
        .orElseGet(() -> Baseline.published(plan, key, resultFile(plan)));
  }

  private static ResultFile resultFile(BaselinePlan plan) {
    ResultFile file = ResultFiles.read(plan.file());
    String name = "@ExpectBaseline file " + UserPaths.shown(plan.file());
    if (!file.kind().contains("receipt") && !file.kind().startsWith("registry")) {
      throw new TokenbandException(
          "%s is of the kind %s, which does not measure what this test does. Name a receipt, a registry sweep, or a new file to record."
              .formatted(name, file.kind()));
    }
    if (Double.isNaN(plan.tolerance())) {
      throw new TokenbandException(
          name
              + " does not show the noise between server starts. Add a tolerance, such as tolerance = 0.1 for 10%.");
    }
    return file;
  }

  /** Follows links, so that a link is not replaced. */
  private static Path realPath(Path file) {
    try {
      return Files.exists(file)
          ? file.toRealPath()
          : Disk.createFolder(Disk.folderOf(file)).toRealPath().resolve(file.getFileName());
    } catch (IOException e) {
      throw TokenbandException.cannot("write " + file, e);
    }
  }

  /**
   * One for all of a user's baseline files. It is not beside them, to keep repositories clean, nor
   * in a fork's own java.io.tmpdir.
   */
  private static Path lockFile() {
    String home = System.getProperty("user.home");
    String name = Hashes.sha256(home).substring(0, 16);
    return Path.of(Programs.onWindows() ? home + "/AppData/Local/Temp" : "/tmp")
        .resolve("tokenband-baseline-" + name + ".lock");
  }
}
