package dev.tokenband.internal.run.cause;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.ServerPlan;
import java.util.List;

/**
 * One set-up that a search may start.
 *
 * @param build as the user named it
 * @param change what was done to its settings, such as "with -fa off"; or empty
 */
public record Variant(String build, String change, ServerPlan plan) {
  public Variant(String build, ServerPlan plan) {
    this(build, "", plan);
  }

  Variant reverting(List<ChangedSetting> settings) {
    ServerPlan changed = plan;
    for (ChangedSetting setting : settings) {
      changed = setting.revert().apply(changed);
    }
    return new Variant(
        build, settings.stream().map(ChangedSetting::remedy).collect(joining(" and ")), changed);
  }
}
