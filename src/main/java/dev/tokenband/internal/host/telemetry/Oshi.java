package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import oshi.hardware.HardwareAbstractionLayer;
import oshi.software.os.OperatingSystem;
import oshi.spi.SystemInfoProvider;

/** OSHI, started once and only when it is needed. */
final class Oshi {
  private static final String SLF4J_VERBOSITY = "slf4j.internal.verbosity";
  private static final SystemInfoProvider SYSTEM = start();

  private Oshi() {}

  static HardwareAbstractionLayer hardware() {
    return SYSTEM.getHardware();
  }

  static OperatingSystem os() {
    return SYSTEM.getOperatingSystem();
  }

  /**
   * A sensor that throws, as Windows' counters do where they are turned off, is one that is absent.
   */
  static <T> Optional<T> ifItWorks(Supplier<@Nullable T> sensor) {
    try {
      return Optional.ofNullable(sensor.get());
    } catch (RuntimeException | LinkageError broken) {
      return Optional.empty();
    }
  }

  private static SystemInfoProvider start() {
    bindLoggingSilently();
    // Linux needs no native library, which JNA cannot unpack where /tmp is mounted noexec.
    return KernelFiles.ON_LINUX ? new oshi.nativefree.SystemInfo() : new oshi.SystemInfo();
  }

  /** SLF4J complains on its first use if the user has no provider, and reads this setting once. */
  private static void bindLoggingSilently() {
    if (System.getProperty(SLF4J_VERBOSITY) == null) {
      System.setProperty(SLF4J_VERBOSITY, "ERROR");
      try {
        var unused = org.slf4j.LoggerFactory.getILoggerFactory();
      } finally {
        System.clearProperty(SLF4J_VERBOSITY);
      }
    }
  }
}
