package dev.tokenband.internal.host.telemetry;

/** Makes meters that have seen a GPU, for tests outside this package. */
public final class GpuEnergy {
  private GpuEnergy() {}

  public static EnergyMeter steady(double watts, double seconds) {
    return steady(watts, seconds, () -> {});
  }

  public static EnergyMeter steady(double watts, double seconds, Runnable meanwhile) {
    GpuReading gpu = new GpuReading(null, null, watts, null, null);
    EnergyMeter meter = new EnergyMeter(0, gpu);
    meanwhile.run();
    meter.observe(seconds, gpu);
    return meter;
  }
}
