package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import oshi.hardware.CentralProcessor;

/** What this machine is, and what it has free. */
public final class Machines {
  static final double MIB = 1 << 20;

  private static final Pattern NAME_NOISE =
      Pattern.compile("(?i)\\((R|TM)\\)|\\b(\\d+-Core|CPU|Processor)\\b|@");

  private static @Nullable Machine fixed;

  private Machines() {}

  /** The memory of one card. */
  public record GpuMemory(long usedMib, long totalMib) {}

  public static Machine describe() {
    Machine m = fixedFacts();
    return new Machine(
        m.kind(),
        m.os(),
        m.cpu(),
        m.cores(),
        m.cpuFeatures(),
        m.cpuCacheBytes(),
        m.memoryMib(),
        m.gpus(),
        loadAverage());
  }

  /** Tells machines of one kind apart. It asks no name server. */
  public static String hostName() {
    return Host.NAME;
  }

  /** What a new process could take without swapping, within the limits of this JVM's cgroups. */
  public static long availableMemoryMib() {
    Long kib = KernelFiles.number(KernelFiles.read(Path.of("/proc/meminfo")), "MemAvailable:");
    long hostBytes = kib != null ? kib * 1024 : Oshi.hardware().getMemory().getAvailable();
    return OwnCgroup.CURRENT.availableBytes(hostBytes) >> 20;
  }

  /**
   * Each card that tells, always in the same order. A model that fills one gains nothing from the
   * others.
   */
  public static List<GpuMemory> gpuMemory() {
    return gpuMemory(gpus());
  }

  static List<GpuMemory> gpuMemory(Gpus gpus) {
    List<GpuMemory> cards = new ArrayList<>();
    for (GpuReading card : gpus.readEach()) {
      if (card.usedMib() != null && card.totalMib() != null) {
        cards.add(new GpuMemory(Math.round(card.usedMib()), Math.round(card.totalMib())));
      }
    }
    return cards;
  }

  static Gpus gpus() {
    return Detected.GPUS;
  }

  static @Nullable Double loadAverage() {
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    return load < 0 ? null : load;
  }

  static Thread daemon(Runnable job, String name) {
    Thread thread = new Thread(job, name);
    thread.setDaemon(true);
    return thread;
  }

  private static synchronized Machine fixedFacts() {
    if (fixed == null) {
      fixed = inspect();
    }
    return fixed;
  }

  private static Machine inspect() {
    CentralProcessor processor = Oshi.hardware().getProcessor();
    String cpu = processor.getProcessorIdentifier().getName().strip();
    long memoryMib = Oshi.hardware().getMemory().getTotal() >> 20;
    int cores = Runtime.getRuntime().availableProcessors();
    List<String> gpus = gpus().names();
    return new Machine(
        kind(System.getProperty("os.name", ""), cpu, cores, memoryMib, gpus),
        Oshi.os().getFamily() + " " + Oshi.os().getVersionInfo(),
        cpu,
        cores,
        CpuFacts.features(processor.getFeatureFlags()),
        CpuFacts.lastLevelCacheBytes(processor),
        memoryMib,
        gpus,
        null);
  }

  /** Such as "Linux, AMD Ryzen 9 5950X, 32 cores, 64 GiB, 2x NVIDIA GeForce RTX 3090". */
  static String kind(String osName, String cpu, int cores, long memoryMib, List<String> gpus) {
    List<String> parts = new ArrayList<>();
    parts.add(osName.startsWith("Mac") ? "macOS" : osName.split(" ", -1)[0]);
    parts.add(String.join(" ", KernelFiles.words(NAME_NOISE.matcher(cpu).replaceAll(""))));
    parts.add(Numbers.count(cores, "core"));
    parts.add(nominalGib(memoryMib) + " GiB");
    for (String gpu : new TreeSet<>(gpus)) {
      int count = Collections.frequency(gpus, gpu);
      parts.add(count == 1 ? gpu : count + "x " + gpu);
    }
    return String.join(", ", parts);
  }

  /**
   * Rounds up in steps of a quarter of a power of two (16, 20, 24, 28, 32, 40), because each kernel
   * and firmware keeps a different few percent for itself.
   */
  private static long nominalGib(long memoryMib) {
    long gib = (memoryMib + 1023) / 1024;
    long step = Math.max(1, Long.highestOneBit(gib) / 4);
    return (gib + step - 1) / step * step;
  }

  private static final class Detected {
    static final Gpus GPUS = Gpus.detect();
  }

  private static final class Host {
    static final String NAME =
        Oshi.ifItWorks(() -> Oshi.os().getNetworkParams().getHostName()).orElse("");
  }
}
