package dev.tokenband.internal.host.telemetry;

import org.jspecify.annotations.Nullable;

/** One GPU, or several together. Null is a sensor that is absent. */
record GpuReading(
    @Nullable Double usedMib,
    @Nullable Double totalMib,
    @Nullable Double powerW,
    @Nullable Double coreMhz,
    @Nullable Double memoryMhz) {
  static final GpuReading NONE = new GpuReading(null, null, null, null, null);

  boolean answers() {
    return usedMib != null
        || totalMib != null
        || powerW != null
        || coreMhz != null
        || memoryMhz != null;
  }

  /** Memory and power add up. Clocks are the highest, so that an idle card hides no busy one. */
  GpuReading plus(GpuReading other) {
    return new GpuReading(
        Readings.sum(usedMib, other.usedMib),
        Readings.sum(totalMib, other.totalMib),
        Readings.sum(powerW, other.powerW),
        Readings.max(coreMhz, other.coreMhz),
        Readings.max(memoryMhz, other.memoryMhz));
  }
}
