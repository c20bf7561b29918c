package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which sensors answer on this machine, found by reading each of them once. */
public final class Sensors {
  private static final String GPU_ADVICE =
      "For NVIDIA, put a working nvidia-smi on PATH (in Docker: --gpus all). For AMD or Intel on"
          + " Linux, make /dev/dri visible.";
  private static final String PROC_ADVICE = "Only Linux counts this, and /proc must be mounted.";

  private Sensors() {}

  /**
   * One sensor.
   *
   * @param reading what it says now, or null if it is absent
   * @param advice how to get it, where it is absent
   */
  public record Sensor(String name, @Nullable String reading, String advice) {}

  public static List<Sensor> probe() {
    return probe(Machines.gpus());
  }

  static List<Sensor> probe(Gpus gpus) {
    Optional<ProcessReading> jvm = ProcessReading.ofThisJvm();
    MachineCounters counters = MachineCounters.read(0, "", null, null);
    GpuReading gpu = gpus.read();
    String gpuAdvice =
        gpus.names().isEmpty() ? GPU_ADVICE : "This GPU's driver does not report it.";
    String processAdvice = "Let this user read its own processes; on Linux, mount /proc.";
    return List.of(
        sensor("CPU time", counters.jvmCpuS(), 2, " s in this JVM", processAdvice),
        sensor(
            "RSS",
            jvm.map(ProcessReading::rssMib).orElse(null),
            0,
            " MiB in this JVM",
            processAdvice),
        sensor(
            "load", Machines.loadAverage(), 2, " over a minute", "Windows keeps no load average."),
        sensor("steal", counters.cpu().stealS(), 0, " s since boot", PROC_ADVICE),
        sensor(
            "throttling",
            counters.throttledS(),
            0,
            " s so far",
            "It needs Linux's cpu cgroup controller. Without one, no quota throttles either."),
        sensor("swapping", counters.swappedPages(), 0, " pages since boot", PROC_ADVICE),
        sensor("VRAM", gpu.usedMib(), 0, " MiB in use", gpuAdvice),
        sensor("GPU power", gpu.powerW(), 0, " W", gpuAdvice),
        sensor("GPU clocks", gpu.coreMhz(), 0, " MHz", gpuAdvice));
  }

  private static Sensor sensor(
      String name, @Nullable Number value, int decimals, String unit, String advice) {
    return new Sensor(
        name, value == null ? null : Numbers.fixed(value.doubleValue(), decimals) + unit, advice);
  }
}
