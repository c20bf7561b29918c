package dev.tokenband.internal.server.llama;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.launch.FlagOption;
import dev.tokenband.internal.support.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the flags that a running server accepted and then did nothing with. */
final class IdleFlags {
  private static final List<String> FOR_EXPERTS = List.of("--cpu-moe", "--n-cpu-moe");
  private static final List<String> FOR_GPUS =
      List.of("--cpu-moe", "--n-cpu-moe", "--split-mode", "--tensor-split", "--main-gpu");

  private final Flags flags;
  private final ServerFacts facts;
  private final Map<String, String> notes = new LinkedHashMap<>();

  private IdleFlags(Flags flags, ServerFacts facts) {
    this.flags = flags;
    this.facts = facts;
  }

  static IdleFlags in(Flags flags, ServerFacts facts, boolean hasExperts, boolean usualPriority) {
    IdleFlags idle = new IdleFlags(flags, facts);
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
    return idle;
  }

  /** Such as "-ngl 99 has no effect: all weights are on the CPU". */
  List<String> notes() {
    return List.copyOf(notes.values());
  }

  /** Equal for two servers whose flags differ only in idle ones. A hash, since flags hold keys. */
  String effect() {
    List<FlagOption> effective = new ArrayList<>();
    for (FlagOption option : flags.options()) {
      if (notes.keySet().stream().noneMatch(idle -> flags.table().same(idle, option.name()))) {
        effective.add(option);
      } else if (flags.table().same("-ub", option.name())) {
        // It acts as the batch size, which need not be its default.
        effective.add(new FlagOption(option.name(), flags.value("-b").stream().toList()));
      }
    }
    return Hashes.sha256(
        Arrays.asList(effective, facts.placement(), facts.flashAttention()).toString());
  }

  private void mark(String alias, String why) {
    for (FlagOption option : flags.options()) {
      if (flags.table().same(alias, option.name())) {
        String given = (option.name() + " " + String.join(" ", option.values())).strip();
        notes.putIfAbsent(alias, given + " has no effect: " + why);
      }
    }
  }
}
