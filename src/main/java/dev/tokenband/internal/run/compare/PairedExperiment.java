package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One experiment of a comparison: it takes the verified pairs of samples for each pair of starts.
 */
final class PairedExperiment {
  private static final int SPARE_RETAKES = 5;

  private final PairedRequests requests;
  private final ComparisonSetup setup;
  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final ComparisonNotes notes;
  private final TimeBudget budget;
  private final List<Double> pairSeconds = new ArrayList<>();
  private @Nullable Boolean sliced;
  private int retakesLeft;

  PairedExperiment(
      PairedRequests requests,
      ComparisonSetup setup,
      ComparedServer candidate,
      ComparedServer reference,
      ComparisonNotes notes,
      TimeBudget budget) {
    this.requests = requests;
    this.setup = setup;
    this.candidate = candidate;
    this.reference = reference;
    this.notes = notes;
    this.budget = budget;
  }

  List<Cell> cells() {
    return requests.experiment().cells();
  }

  boolean sliced() {
    return Boolean.TRUE.equals(sliced);
  }

  /**
   * With both sides up.
   *
   * @param startSeconds this experiment's share of the time that starting both took
   * @param scatter how much the pairs of earlier starts scattered
   */
  List<SamplePair> together(
      PairTaker taker, int start, double startSeconds, Scorecard.Scatter scatter) {
    double began = budget.elapsed();
    requests.notice(candidate);
    requests.notice(reference);
    // The side that ran last still has the CPU's caches, so the sides take turns at that.
    requests.warmUp(start % 2 == 0 ? candidate : reference, start, notes);
    requests.warmUp(start % 2 == 0 ? reference : candidate, start, notes);
    // Only the first start evaluates a long context, so its warm-up says nothing about the others.
    double setUpSeconds = startSeconds + (start == 0 ? 0 : budget.elapsed() - began);
    if (sliced == null) {
      List<Metric> metrics = requests.experiment().metrics();
      // Energy is read for the whole machine, so it cannot be sliced. Idle CPU is read after the
      // slices, so it needs no probe.
      sliced =
          taker.canSlice()
              && !metrics.contains(Metric.JOULES_PER_TOKEN)
              && (metrics.equals(List.of(Metric.IDLE_CPU)) || !hidesWaiting(taker));
    }
    boolean slices = sliced && taker.canSlice();
    LoadPattern load = requests.experiment().load();
    List<SamplePair> pairs = new ArrayList<>();
    retakesLeft = SPARE_RETAKES;
    while (pairs.isEmpty()
        || pairs.size() < budget.pairs(load, setUpSeconds, Samples.median(pairSeconds), scatter)
        || (!slices && pairs.size() % 2 == 1)
        || lacksValues(pairs.stream().map(SamplePair::candidate).toList())
        || lacksValues(pairs.stream().map(SamplePair::reference).toList())) {
      began = budget.elapsed();
      SamplePair pair = taker.take(requests, slices);
      pairSeconds.add(budget.elapsed() - began);
      if (counts(pair.candidate(), candidate) && counts(pair.reference(), reference)) {
        compareOutputs(pair, candidate);
        pairs.add(pair);
      }
    }
    return pairs;
  }

  private boolean hidesWaiting(PairTaker taker) {
    boolean hides = taker.slicingHidesWaiting(requests.withoutIdling(), setup.finestChange());
    if (hides) {
      notes.warn(
          "Whole requests take turns, which is noisier, because a server spends time waiting that time slices would hide.");
    }
    return hides;
  }

  /** With only that side up. */
  List<Sample> alone(ComparedServer side, int start) {
    requests.notice(side);
    requests.warmUp(side, start, notes);
    List<Sample> samples = new ArrayList<>();
    retakesLeft = SPARE_RETAKES;
    while (samples.size() < requests.experiment().samples() || lacksValues(samples)) {
      Sample sample = side.finish(side.awake(() -> requests.next(side).run(SampleClock.REAL)));
      if (counts(sample, side)) {
        samples.add(sample);
      }
    }
    return samples;
  }

  /** {@code up} is a side that can count tokens. */
  void compareOutputs(SamplePair pair, ComparedServer up) {
    if (setup.sameOutputExpected() && !requests.experiment().load().overlapping()) {
      notes.compareOutputs(pair, up);
    }
  }

  /** A percentile needs enough values from each start, and growth all the declared samples. */
  private boolean lacksValues(List<Sample> samples) {
    for (Cell cell : cells()) {
      if (cell.metric() == Metric.RSS_GROWTH_MIB
          && samples.size() < requests.experiment().samples()) {
        return true;
      }
      long needed = setup.question(cell).valuesNeeded();
      long values =
          samples.stream().mapToLong(sample -> Scorecard.valuesOf(sample, cell).count()).sum();
      if (values < needed) {
        if (budget.givenAndExhausted()) {
          throw new UnusableSample(
              cell,
              "the budget ended with %s of the %s values that this percentile needs from each start. Raise budgetSeconds."
                  .formatted(values, needed));
        }
        return true;
      }
    }
    return false;
  }

  /**
   * A busy machine delays our stamps now and then, so a sample whose clocks disagree is taken
   * again, a limited number of times. Its speed is never a reason.
   */
  private boolean counts(Sample sample, ComparedServer side) {
    Doubt doubt = sample.doubt();
    if (doubt == null) {
      return true;
    }
    if (doubt.reason() == Doubt.Reason.IDENTITY && requests.stopRelyingOnCache()) {
      notes.warn(
          "Each sample fills the context anew, because on "
              + side.name()
              + " "
              + doubt.detail()
              + ".");
      return false;
    }
    if (sample.hasClockDoubt() && retakesLeft-- > 0) {
      return false;
    }
    throw new UnusableSample(cells().get(0), "a sample on " + side.name() + " was " + doubt.text());
  }
}
