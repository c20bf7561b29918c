package dev.tokenband.internal.run.sweep;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The machine's memory between servers. {@code vramUsedMib} is null where no GPU tells. */
public record FreeMemory(long availableMib, @Nullable Long vramUsedMib) {
  private static final long VRAM_SLACK_MIB = 256;
  private static final long RAM_SLACK_MIB = 512;
  private static final double RAM_SLACK_SHARE = 0.15;

  /** How this falls short of the idle level, if it does. */
  Optional<String> notBackAt(FreeMemory idle) {
    Long idleVram = idle.vramUsedMib;
    if (vramUsedMib != null && idleVram != null && vramUsedMib > idleVram + VRAM_SLACK_MIB) {
      return Optional.of(
          vramUsedMib
              + " MiB of VRAM is in use between servers, against "
              + idleVram
              + " at the start");
    }
    double slack = Math.max(RAM_SLACK_MIB, RAM_SLACK_SHARE * idle.availableMib);
    if (availableMib < idle.availableMib - slack) {
      return Optional.of(
          availableMib
              + " MiB of RAM is free between servers, against "
              + idle.availableMib
              + " at the start");
    }
    return Optional.empty();
  }
}
