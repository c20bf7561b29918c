package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Stands in for the kernel's powercap folder: one CPU package that draws a steady power. */
public final class FakeRapl implements AutoCloseable {
  private final Path real = Rapl.powercap;
  private final Path folder;
  private final ScheduledExecutorService counter = Executors.newSingleThreadScheduledExecutor();

  /** The machine has no sensor until one is added. */
  public FakeRapl(Path folder) {
    this.folder = folder;
    point(folder);
  }

  public void draw(int watts) {
    zone("intel-rapl:0", "package-0", 0);
    long began = System.nanoTime();
    var unused =
        counter.scheduleWithFixedDelay(
            () -> count("intel-rapl:0", watts * (System.nanoTime() - began) / 1000),
            0,
            2,
            TimeUnit.MILLISECONDS);
  }

  public void show(int joules) {
    zone("intel-rapl:0", "package-0", joules * 1_000_000L);
  }

  void zone(String zone, String name, long microjoules) {
    Disk.replace(Disk.createFolder(folder.resolve(zone)).resolve("name"), name + "\n");
    Disk.replace(folder.resolve(zone).resolve("max_energy_range_uj"), "10000000\n");
    count(zone, microjoules);
  }

  void count(String zone, long microjoules) {
    try {
      Path next = Files.writeString(folder.resolve("next"), microjoules + "\n");
      Files.move(next, folder.resolve(zone).resolve("energy_uj"), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws InterruptedException {
    point(real);
    counter.shutdown();
    counter.awaitTermination(1, TimeUnit.MINUTES);
  }

  private static void point(Path powercap) {
    Rapl.powercap = powercap;
  }
}
