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
        ReadingMath.sum(usedMib, other.usedMib),
        ReadingMath.sum(totalMib, other.totalMib),
        ReadingMath.sum(powerW, other.powerW),
        ReadingMath.max(coreMhz, other.coreMhz),
        ReadingMath.max(memoryMhz, other.memoryMhz));
  }
}
