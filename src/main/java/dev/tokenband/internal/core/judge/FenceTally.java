package dev.tokenband.internal.core.judge;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Verdict;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which fences held through a whole test. One that failed once did not hold. */
public final class FenceTally {
  private final Set<Fence> held = EnumSet.noneOf(Fence.class);
  private final Map<Fence, String> missed = new EnumMap<>(Fence.class);

  public void add(FenceReport report) {
    held.addAll(report.held());
    report.missed().forEach(this::miss);
  }

  public void hold(Fence fence) {
    held.add(fence);
  }

  public void miss(Fence fence, String why) {
    missed.putIfAbsent(fence, why);
  }

  public List<String> held() {
    return held.stream().filter(fence -> !missed.containsKey(fence)).map(FenceJudge::name).toList();
  }

  public Map<String, String> missed() {
    Map<String, String> byName = new LinkedHashMap<>();
    missed.forEach((fence, why) -> byName.put(FenceJudge.name(fence), why));
    return byName;
  }

  public List<Verdict> judge(Set<Fence> required) {
    return required.stream()
        .sorted()
        .map(fence -> FenceJudge.judge(fence, held(), missed()))
        .toList();
  }
}
