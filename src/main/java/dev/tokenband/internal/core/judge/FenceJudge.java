package dev.tokenband.internal.core.judge;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Whether the fences that a test requires have held. */
public final class FenceJudge {
  private FenceJudge() {}

  /** Receipts spell fences in lower case. */
  public static String name(Fence fence) {
    return fence.name().toLowerCase(Locale.ROOT);
  }

  public static Verdict judge(Fence fence, List<String> held, Map<String, String> missed) {
    return held.contains(name(fence))
        ? Verdict.of(Outcome.PASS, "fence " + fence, "held").about(fence)
        : notHeld(fence, missed.getOrDefault(name(fence), "nothing shows that it was raised"));
  }

  /** Voids a test before its server starts, so that nothing loads without its memory limit. */
  public static void requireAvailable(Set<Fence> required, Map<Fence, String> unavailable) {
    Misses.raise(
        unavailable.entrySet().stream()
            .filter(missed -> required.contains(missed.getKey()))
            .map(missed -> notHeld(missed.getKey(), missed.getValue()))
            .toList());
  }

  private static Verdict notHeld(Fence fence, String why) {
    return Verdict.of(Outcome.VOID, "fence " + fence, "not held: " + why).about(fence);
  }
}
