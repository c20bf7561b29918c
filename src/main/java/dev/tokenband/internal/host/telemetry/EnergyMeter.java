package dev.tokenband.internal.host.telemetry;

import org.jspecify.annotations.Nullable;

/** Adds up the energy of the machine's CPU packages and GPUs over one span. */
public final class EnergyMeter {
  private final Rapl packages = new Rapl();
  private double seconds;
  private double lastS;
  private @Nullable Double lastGpuW;
  private @Nullable Double gpuJoules = 0.0;

  EnergyMeter(double nowS, GpuReading gpu) {
    lastS = nowS;
    lastGpuW = gpu.powerW();
  }

  /** A GPU reports power only, so its energy is the area under those readings. */
  void observe(double nowS, GpuReading gpu) {
    packages.update();
    Double watts = gpu.powerW();
    gpuJoules =
        gpuJoules == null || lastGpuW == null || watts == null
            ? null
            : gpuJoules + (lastGpuW + watts) / 2 * (nowS - lastS);
    seconds += nowS - lastS;
    lastGpuW = watts;
    lastS = nowS;
  }

  public double seconds() {
    return seconds;
  }

  public @Nullable Double cpuJoules() {
    return packages.joules();
  }

  /** Null unless the GPUs told their power all along. */
  public @Nullable Double gpuJoules() {
    return gpuJoules;
  }
}
