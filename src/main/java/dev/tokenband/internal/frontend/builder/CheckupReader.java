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
import dev.tokenband.internal.run.baseline.BaselineCheck;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.checkup.CheckupCheck;
import dev.tokenband.internal.run.checkup.CheckupProfile;
import dev.tokenband.internal.run.checkup.CheckupScope;
import dev.tokenband.internal.run.compare.ComparisonRun;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads {@code @Checkup}, and refuses what has no meaning beside it. */
final class CheckupReader {
  private CheckupReader() {}

  /** 0 where the test leaves it to the server. */
  static int depth(Declaration declared) {
    return declared.get(Context.class).map(a -> Arrays.stream(a.value()).max().orElse(0)).orElse(0);
  }

  /** Stored in users' baselines. */
  static String keyPart(Checkup checkup, Placeholders placeholders) {
    List<String> only = keys(checkup.only(), placeholders);
    return "checkup without "
        + keys(checkup.skip(), placeholders)
        + (only.isEmpty() ? "" : " of " + only);
  }

  private static List<String> keys(String[] parts, Placeholders placeholders) {
    return placeholders.words(parts).stream()
        .flatMap(word -> Arrays.stream(word.split("[,\\s]", -1)))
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
      @Nullable ComparisonRun comparison,
      @Nullable BaselineCheck baseline) {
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
    CheckupScope scope =
        new CheckupScope(
            keys(checkup.skip(), placeholders),
            keys(checkup.only(), placeholders),
            depth(declared),
            traffic.workload().stopsNaturally());
    CheckupProfile profile = new CheckupProfile(scope, baseline);
    return comparison == null ? profile : new CheckupCheck(scope, comparison, profile);
  }

  private static boolean isDefault(Metric[] metrics) {
    return List.of(metrics).equals(List.of(Metric.DECODE));
  }
}
