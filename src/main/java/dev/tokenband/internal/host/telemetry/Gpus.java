package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The GPUs of a machine. */
interface Gpus {
  /**
   * Asks the driver where NVIDIA's tool finds a card, and OSHI elsewhere. Images often ship the
   * tool alone.
   */
  static Gpus detect() {
    return detect(Programs.find("nvidia-smi"), OshiGpus::new);
  }

  static Gpus detect(Optional<Path> nvidiaSmi, Supplier<Gpus> others) {
    return nvidiaSmi
        .<Gpus>map(NvidiaSmi::new)
        .filter(cards -> !cards.names().isEmpty())
        .orElseGet(others);
  }

  /** The cards that a server with this environment can use, or all where that cannot be told. */
  default Gpus visibleTo(Map<String, String> environment) {
    return this;
  }

  /** Empty where there is no GPU. */
  List<String> names();

  /** Each GPU, now. This may take a while. */
  List<GpuReading> readEach();

  default GpuReading read() {
    return readEach().stream().reduce(GpuReading.NONE, GpuReading::plus);
  }

  /** The processes that hold GPU memory, largest first, where the driver tells. */
  List<Long> holders();

  Feed openFeed();

  /** Readings that are cheap enough to take twice a second. */
  interface Feed extends AutoCloseable {
    GpuReading latest();

    /** Waits a bounded time until {@link #latest} is no older than this System.nanoTime(). */
    default void awaitSince(long moment) {}

    @Override
    void close();
  }
}
