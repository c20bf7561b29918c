package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Checkup;
import dev.tokenband.Context;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Metric;
import dev.tokenband.Sweep;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.checkup.CheckupCheck;
import dev.tokenband.internal.run.checkup.CheckupRoom;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads {@code @Checkup}, and refuses what has no meaning beside it. */
final class CheckupReader {
  private CheckupReader() {}

  static int longestPrompt(Declaration declared) {
    return declared
        .get(Context.class)
        .map(a -> Arrays.stream(a.value()).max().orElse(0))
        .orElse(CheckupRoom.USUAL_LONGEST_PROMPT);
  }

  /** As a baseline's key spells them. */
  static List<String> skipped(Checkup checkup, Placeholders placeholders) {
    return placeholders.words(checkup.skip()).stream()
        .flatMap(word -> Arrays.stream(word.split(",", -1)))
        .filter(key -> !key.isEmpty())
        .map(key -> key.toLowerCase(Locale.ROOT))
        .distinct()
        .sorted()
        .toList();
  }

  static Check read(
      Checkup checkup,
      Declaration declared,
      Placeholders placeholders,
      Traffic traffic,
      @Nullable ComparisonPlan comparison) {
    Require.that(
        !traffic.overlapping()
            && !traffic.countsGoodput()
            && !declared.has(Sweep.class)
            && !declared.has(ExpectFasterThan.class),
        "@Checkup chooses its own loads, and looks only for losses. Give a load, @ExpectSlo, @Sweep or @ExpectFasterThan a test of its own.");
    boolean namesFigures =
        !declared.bands().isEmpty()
            || declared
                .get(ExpectNoSlowerThan.class)
                .filter(
                    a ->
                        (a.metrics().length > 0 && !isDefault(a.metrics()))
                            || !Double.isNaN(a.percentile()))
                .isPresent()
            || declared.get(ExpectBaseline.class).filter(a -> !isDefault(a.metrics())).isPresent();
    Require.that(
        !namesFigures,
        "@Checkup chooses its own figures. Leave out metrics and percentile, give @ExpectBand a test of its own, and use skip to leave a part out.");
    return new CheckupCheck(
        skipped(checkup, placeholders),
        longestPrompt(declared),
        declared.has(ExpectBaseline.class),
        comparison);
  }

  private static boolean isDefault(Metric[] metrics) {
    return List.of(metrics).equals(List.of(Metric.DECODE));
  }
}
