package dev.tokenband.internal.run.sweep;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.llama.Flags;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the flags that a running server accepted and then did nothing with. */
public final class IdleFlags {
  private static final List<String> FOR_EXPERTS = List.of("--cpu-moe", "--n-cpu-moe");
  private static final List<String> FOR_GPUS =
      List.of("--cpu-moe", "--n-cpu-moe", "--split-mode", "--tensor-split", "--main-gpu");

  private final Flags flags;
  private final Map<String, String> notes = new LinkedHashMap<>();

  private IdleFlags(Flags flags) {
    this.flags = flags;
  }

  /** Such as "-ngl 99 has no effect: all weights are on the CPU". */
  public static List<String> in(
      Flags flags, ServerFacts facts, boolean hasExperts, boolean usualPriority) {
    IdleFlags idle = new IdleFlags(flags);
    if (!hasExperts) {
      FOR_EXPERTS.forEach(flag -> idle.mark(flag, "the model has no experts"));
    }
    if (facts.placement() == Placement.CPU) {
      if (flags.value("-ngl").filter(layers -> !layers.equals("0")).isPresent()) {
        idle.mark("-ngl", "all weights are on the CPU");
      }
      FOR_GPUS.forEach(flag -> idle.mark(flag, "all weights are on the CPU"));
    }
    if (flags.has("--cpu-moe")) {
      idle.mark("--n-cpu-moe", "--cpu-moe already covers every layer");
    }
    if (usualPriority && flags.value("--prio").filter(level -> !level.equals("0")).isPresent()) {
      idle.mark("--prio", "the server's threads kept their priority");
    }
    int batch = flags.positive("-b").orElse(Integer.MAX_VALUE);
    if (flags.positive("-ub").orElse(0) > batch) {
      idle.mark("-ub", "the server cuts it to -b " + batch);
    }
    if (Boolean.FALSE.equals(facts.flashAttention())
        && flags.value("-fa").filter(Set.of("", "on", "1")::contains).isPresent()) {
      idle.mark("-fa", "the server turned flash attention off");
    }
    return List.copyOf(idle.notes.values());
  }

  private void mark(String alias, String why) {
    for (Flags.Option option : flags.options()) {
      if (flags.table().same(alias, option.name())) {
        String given = (option.name() + " " + String.join(" ", option.values())).strip();
        notes.putIfAbsent(alias, given + " has no effect: " + why);
      }
    }
  }
}
