package dev.tokenband.internal.run.sweep;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The machine's memory between servers. {@code vramUsedMib} has an entry for each card that counts.
 */
public record FreeMemory(long availableMib, Map<Integer, Long> vramUsedMib) {
  private static final long VRAM_SLACK_MIB = 256;
  private static final long RAM_SLACK_MIB = 512;
  private static final double RAM_SLACK_SHARE = 0.15;

  /** How this falls short of the idle level, if it does. */
  Optional<String> notBackAt(FreeMemory idle) {
    for (Map.Entry<Integer, Long> card : new TreeMap<>(vramUsedMib).entrySet()) {
      Long idleVram = idle.vramUsedMib.get(card.getKey());
      if (idleVram != null && card.getValue() > idleVram + VRAM_SLACK_MIB) {
        return Optional.of(
            "%d MiB of VRAM is in use between servers, against %d at the start, on card %d"
                .formatted(card.getValue(), idleVram, card.getKey()));
      }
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
