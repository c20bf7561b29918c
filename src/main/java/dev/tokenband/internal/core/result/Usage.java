package dev.tokenband.internal.core.result;

import org.jspecify.annotations.Nullable;

/** What the server's processes used during one run or window. An absent sensor gives null. */
public record Usage(
    @Nullable Double prefillCpuS,
    @Nullable Double decodeCpuS,
    @Nullable Double peakRssMib,
    @Nullable Double peakVramMib) {
  public static final Usage UNKNOWN = new Usage(null, null, null, null);
}
