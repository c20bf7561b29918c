package dev.tokenband.internal.run.threshold;

import static java.util.stream.Collectors.toSet;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Holds the measured series against the test's bands. */
public final class BandCheck implements Check {
  private final List<Band> bands;
  private final Traffic traffic;

  /** Refuses a band for a context or a concurrency that the test does not measure. */
  public BandCheck(List<Band> bands, Traffic traffic) {
    this.bands = bands;
    this.traffic = traffic;
    bands.forEach(this::requireMeasured);
    bands.forEach(this::requireEnoughRuns);
  }

  private void requireMeasured(Band band) {
    int prefillTokens = traffic.workload().prefillTokens();
    List<Integer> contexts = traffic.scenarios().stream().map(Scenario::context).toList();
    List<Integer> streams =
        traffic.loads().stream()
            .filter(load -> load.rate() == null)
            .map(LoadPattern::streams)
            .toList();
    List<Double> rates =
        traffic.loads().stream().flatMap(load -> Stream.ofNullable(load.rate())).toList();
    Require.that(
        band.rate() == 0 || (rates.contains(band.rate()) && !traffic.findsCapacity()),
        "A band is for rate %s, but this test's fixed rates are %s. Add it to @Arrivals, or change the band's rate."
            .formatted(band.rate(), traffic.findsCapacity() ? List.of() : rates));
    if (band.metric() == Metric.PREFILL && prefillTokens > 0) {
      Require.that(
          band.context() == 0 || band.context() == prefillTokens,
          "A prefill band is for context %s, but prefillTokens is %s. Make them equal, or leave the band's context out."
              .formatted(band.context(), prefillTokens));
    } else {
      Require.that(
          band.context() == 0 || contexts.contains(band.context()),
          "A band is for context %s, but this test measures %s. Add it to @Context, or change the band's context."
              .formatted(band.context(), contexts));
    }
    Require.that(
        band.concurrency() == 0 || streams.contains(band.concurrency()),
        "A band is for concurrency %s, but this test measures %s. Add it to @Concurrency, or change the band's concurrency."
            .formatted(band.concurrency(), streams));
  }

  /**
   * Only for filler prompts sent one at a time, where the number of samples is known beforehand.
   */
  private void requireEnoughRuns(Band band) {
    if (traffic.overlapping()
        || traffic.scenarios().stream().anyMatch(each -> each.asFiller().isEmpty())) {
      return;
    }
    long needed = Samples.neededFor(band.percentile());
    long perRun = band.metric() == Metric.ITL_MS ? Math.max(1, traffic.workload().tokens() - 1) : 1;
    long samples = perRun * traffic.workload().repeats();
    Require.that(
        samples >= needed,
        "A band on p%s of %s needs %s samples, and this test takes %s. Raise @Workload repeats to %s, or judge the median."
            .formatted(
                Numbers.plain(band.percentile()),
                band.metric(),
                needed,
                samples,
                (needed + perRun - 1) / perRun));
  }

  @Override
  public Needs needs() {
    return new Needs(!bands.isEmpty(), false, false, bands);
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    List<Series> measured = test.receipt().series();
    List<Verdict> verdicts = new ArrayList<>();
    bands.forEach(band -> verdicts.addAll(BandJudge.judge(band, measured)));
    // Green means measured, so an experiment that no band looks at must still have been verified.
    Set<Cell> leading =
        traffic.experiments().stream()
            .flatMap(each -> each.cells().stream().limit(1))
            .collect(toSet());
    for (Series series : measured) {
      if (leading.contains(series.cell())
          && verdicts.stream()
              .noneMatch(verdict -> verdict.subject().equals(series.cell().describe()))) {
        BandJudge.doubt(series, 50).ifPresent(verdicts::add);
      }
    }
    return Findings.of(verdicts);
  }
}
