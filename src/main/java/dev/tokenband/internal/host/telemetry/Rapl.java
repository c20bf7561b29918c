package dev.tokenband.internal.host.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.support.KernelFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The energy that the CPU packages have used since this was made, from Linux's RAPL counters. */
final class Rapl {
  /** Tests point it at a folder of their own, since few machines let them read the real one. */
  static volatile Path powercap = Path.of("/sys/class/powercap");

  private final Map<Path, Long> lastMicrojoules = new HashMap<>();
  private long microjoules;
  private boolean lost;

  Rapl() {
    // AMD's zones have this name too. Zones such as intel-rapl:0:1 and psys overlap the packages.
    File[] zones = powercap.toFile().listFiles((folder, name) -> name.matches("intel-rapl:\\d+"));
    for (File zone : requireNonNullElse(zones, new File[0])) {
      if (KernelFiles.read(zone.toPath().resolve("name")).startsWith("package")) {
        lastMicrojoules.put(zone.toPath(), read(zone.toPath(), "energy_uj"));
      }
    }
  }

  /** A counter wraps around within minutes, so this must be called more often than that. */
  void update() {
    lastMicrojoules.replaceAll(
        (zone, last) -> {
          long now = read(zone, "energy_uj");
          microjoules += now - last + (now < last ? read(zone, "max_energy_range_uj") : 0);
          return now;
        });
  }

  /** Null where a counter cannot be read, or stands still as it does in some virtual machines. */
  @Nullable Double joules() {
    return lost || microjoules == 0 ? null : microjoules / 1e6;
  }

  private long read(Path zone, String name) {
    Long value = KernelFiles.number(KernelFiles.read(zone.resolve(name)));
    lost |= value == null;
    return requireNonNullElse(value, 0L);
  }
}
