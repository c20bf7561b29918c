package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import oshi.hardware.GpuStats;
import oshi.hardware.GraphicsCard;

/** GPUs as OSHI sees them, which on Linux is through the files of the kernel's drivers. */
final class OshiGpus implements Gpus {
  private final List<GraphicsCard> cards;

  OshiGpus() {
    this(
        mayHaveGpu()
            ? Oshi.ifItWorks(() -> Oshi.hardware().getGraphicsCards()).orElse(List.of())
            : List.of());
  }

  OshiGpus(List<GraphicsCard> cards) {
    this.cards = cards;
  }

  /** Checked first, because OSHI's search would list a rack server's console adapter as a GPU. */
  private static boolean mayHaveGpu() {
    String[] devices = new File("/dev/dri").list((folder, name) -> name.startsWith("renderD"));
    return !KernelFiles.ON_LINUX || (devices != null && devices.length > 0);
  }

  @Override
  public List<String> names() {
    return cards.stream().map(GraphicsCard::getName).toList();
  }

  @Override
  public List<GpuReading> readEach() {
    List<GpuReading> readings = new ArrayList<>();
    for (GraphicsCard card : cards) {
      try (GpuStats stats = card.createStatsSession()) {
        readings.add(readCard(card, stats));
      }
    }
    return readings;
  }

  @Override
  public List<Long> holders() {
    return List.of();
  }

  @Override
  public Feed openFeed() {
    List<GpuStats> sessions = cards.stream().map(GraphicsCard::createStatsSession).toList();
    return new Feed() {
      @Override
      public GpuReading latest() {
        GpuReading all = GpuReading.NONE;
        for (int i = 0; i < cards.size(); i++) {
          all = all.plus(readCard(cards.get(i), sessions.get(i)));
        }
        return all;
      }

      @Override
      public void close() {
        sessions.forEach(GpuStats::close);
      }
    };
  }

  private static GpuReading readCard(GraphicsCard card, GpuStats stats) {
    return Oshi.ifItWorks(() -> sensorsOf(card, stats)).orElse(GpuReading.NONE);
  }

  private static GpuReading sensorsOf(GraphicsCard card, GpuStats stats) {
    Double usedMib = known(stats.getVramUsed() / Machines.MIB);
    return new GpuReading(
        usedMib,
        usedMib == null ? null : known(card.getVRam() / Machines.MIB),
        known(stats.getPowerDraw()),
        known((double) stats.getCoreClockMhz()),
        known((double) stats.getMemoryClockMhz()));
  }

  /** OSHI gives -1 or 0 for a sensor that is absent. */
  private static @Nullable Double known(double value) {
    return value > 0 ? value : null;
  }
}
