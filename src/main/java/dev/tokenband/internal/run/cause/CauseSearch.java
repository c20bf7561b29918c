package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.compare.ComparisonRun;
import dev.tokenband.internal.run.compare.Symptom;
import dev.tokenband.internal.server.launch.ChangedDefault;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * One search for the cause of a regression: the builds first, if there are any, and then the
 * settings.
 */
final class CauseSearch {
  private static final double HALF_OF_ONE_PERCENT = 0.005;

  private final CheckContext test;
  private final ComparisonRun run;
  private final Symptom symptom;
  private final List<Variant> builds;
  private final Variant good;
  private final Variant bad;
  private final Bench bench;
  private final StepSearch<Variant> steps;
  private final List<CauseRecord.Culprit> culprits = new ArrayList<>();

  CauseSearch(CheckContext test, ComparisonRun run, Symptom symptom, BuildLine line) {
    this.test = test;
    this.run = run;
    this.symptom = symptom;
    builds = line.builds();
    good = builds.isEmpty() ? new Variant("the reference", run.plan().reference()) : builds.get(0);
    bad =
        builds.isEmpty() ? new Variant("the server", test.server()) : builds.get(builds.size() - 1);
    bench = new Bench(test, run, symptom, line);
    bench.seed(good, bad);
    steps = new StepSearch<>(bench.levels(), bench::start, symptom.limit());
  }

  /** Its own failure is only a doubt in the result, since the regression stands anyway. */
  CauseRecord run() {
    String doubt = null;
    try {
      if (builds.isEmpty()) {
        culprits.add(culprit(good, bad, List.of(), symptom.loss()));
      } else {
        doubt = searchBuilds().orElse(null);
      }
      if (doubt == null || !culprits.isEmpty()) {
        bench.forgetStarts();
        run.forgetStarts();
      }
    } catch (TokenbandException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      doubt =
          "The search for the cause stopped, and goes on when you run it again. "
              + mask(String.valueOf(e.getMessage()));
    }
    return new CauseRecord(
        symptom.subject(),
        symptom.metric().orElse(null),
        bench.builds(),
        List.copyOf(culprits),
        doubt,
        run.furtherLoads());
  }

  /** Returns what is left open. */
  private Optional<String> searchBuilds() {
    test.progress()
        .say(
            "Searching %s for the loss in %s"
                .formatted(Numbers.count(builds.size(), "build"), symptom.subject()));
    StepSearch.Found found = steps.find(builds, symptom.loss());
    for (StepSearch.Step step : found.steps()) {
      culprits.add(
          culprit(
              builds.get(step.before()),
              builds.get(step.after()),
              builds.subList(step.before() + 1, step.after()),
              step.gap()));
    }
    StepSearch.Span open = found.open();
    if (open != null) {
      return Optional.of(
          mask(
              "A loss may lie between %s and %s, but the builds there do not start, or their starts scatter too much. Look at the skipped ones, or use a quieter machine."
                  .formatted(builds.get(open.low()).build(), builds.get(open.high()).build())));
    }
    if (culprits.isEmpty()) {
      bench.forgetStarts();
      run.forgetStarts();
      return Optional.of(
          "No single build carries a tenth of the loss, and half of --detect. It is spread over many, or it did not show again. To find smaller steps, search a part of the range with a lower --detect.");
    }
    return Optional.empty();
  }

  private CauseRecord.Culprit culprit(
      Variant before, Variant after, List<Variant> untested, Gap gap) {
    Setup was = bench.setupOf(before);
    Setup now = bench.setupOf(after);
    return new CauseRecord.Culprit(
        mask(before.build()),
        mask(after.build()),
        untested.stream().map(each -> mask(each.build())).toList(),
        measured(
            gap,
            cost -> symptom.metric().map(metric -> Estimate.slowdown(metric, cost)).orElse(cost)),
        gap.mean() / symptom.loss().mean(),
        SetupDifferences.between(
            new SetupDifferences.Side(was, null, null), new SetupDifferences.Side(now, null, null)),
        explain(before, after, ChangedDefault.between(was.facts(), now.facts()), gap));
  }

  private CauseRecord.Explanation explain(
      Variant before, Variant after, List<ChangedDefault> logged, Gap gap) {
    ServerLauncher launcher = bench.launcher(after);
    // Within one build, what the log shows follows from the flags and variables.
    boolean sameBuild = launcher.fingerprint().equals(bench.launcher(before).fingerprint());
    List<ChangedSetting> settings =
        ChangedSettings.between(
            before.plan(),
            after.plan(),
            sameBuild ? List.of() : logged,
            launcher.flagEditor(),
            test.plan().secrets());
    if (settings.isEmpty()) {
      return new CauseRecord.Explanation(0, List.of(), null, null, true);
    }
    test.progress()
        .say(
            "Searching %s for the loss in %s"
                .formatted(Numbers.count(settings.size(), "setting"), symptom.subject()));
    SettingSearch.Carriers<ChangedSetting> found =
        new SettingSearch<>(steps, settings, after::reverting).find(gap);
    if (found.groups().isEmpty()) {
      return new CauseRecord.Explanation(settings.size(), List.of(), null, null, found.complete());
    }
    // The user runs the bad end, and a later build may have changed what the setting does.
    Variant mended = bad.reverting(found.toRevert());
    return new CauseRecord.Explanation(
        settings.size(),
        found.groups().stream()
            .map(group -> group.stream().map(ChangedSetting::name).toList())
            .toList(),
        mended.change(),
        steps
            .onFreshStarts(mended, bad, steps.leastStep(gap))
            .map(gain -> measured(gain, cost -> cost / symptom.loss().mean()))
            .orElse(null),
        found.complete());
  }

  private static CauseRecord.Measured measured(Gap gap, DoubleUnaryOperator scale) {
    return new CauseRecord.Measured(
        scale.applyAsDouble(gap.mean()),
        scale.applyAsDouble(gap.low(HALF_OF_ONE_PERCENT)),
        scale.applyAsDouble(gap.high(HALF_OF_ONE_PERCENT)));
  }

  private String mask(String text) {
    return test.plan().secrets().mask(text);
  }
}
