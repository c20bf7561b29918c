package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.StartFigures;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.SampleClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One experiment of a comparison: it takes the verified samples of each start. */
final class PairedExperiment {
  private static final int SPARE_RETAKES = 5;

  private final PairedRequests requests;
  private final ComparisonSetup setup;
  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final ComparisonNotes notes;
  private final TimeBudget budget;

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

  /** What a round gave on each side. */
  record Both(List<MeasuredStart.InCell> candidate, List<MeasuredStart.InCell> reference) {}

  private List<Cell> cells() {
    return requests.experiment().cells();
  }

  /** A guard's limit is too wide to need slices. */
  boolean slicesIfItMatters() {
    return Boolean.TRUE.equals(sliced) || setup.onlyGuards(requests.experiment());
  }

  /** With both sides up. */
  Both together(PairTaker taker, int start, Assignment work) {
    requests.notice(candidate);
    requests.notice(reference);
    // The side that ran last still has the CPU's caches, so the sides take turns at that.
    requests.warmUp(start % 2 == 0 ? candidate : reference, start, notes);
    requests.warmUp(start % 2 == 0 ? reference : candidate, start, notes);

    if (sliced == null) {
      List<Metric> metrics = requests.experiment().metrics();
      // Waiting changes no untimed figure, so those need no probe.
      sliced =
          taker.canSlice()
              && !setup.onlyGuards(requests.experiment())
              && metrics.stream()
                  .noneMatch(metric -> MetricTraits.of(metric).is(MetricTraits.Mark.UNSLICED))
              && (requests.experiment().untimed() || !hidesWaiting(taker));
    }
    boolean slices = sliced && taker.canSlice();
    List<Sample> own = new ArrayList<>();
    List<Sample> other = new ArrayList<>();
    retakesLeft = SPARE_RETAKES;
    double began = budget.elapsed();
    while (lacks(work, candidate, own) || lacksValues(other) || (!slices && own.size() % 2 == 1)) {
      SamplePair pair = taker.take(requests, slices);
      if (counts(pair.candidate(), candidate) && counts(pair.reference(), reference)) {

        own.add(pair.candidate());
        other.add(pair.reference());
      }
    }
    double seconds = (budget.elapsed() - began) / 2;
    return new Both(figures(own, seconds), figures(other, seconds));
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
  List<MeasuredStart.InCell> alone(ComparedServer side, int start, Assignment work) {
    requests.notice(side);
    requests.beginRound(side, start);
    requests.warmUp(side, start, notes);
    List<Sample> samples = new ArrayList<>();
    retakesLeft = SPARE_RETAKES;
    double began = budget.elapsed();
    while (lacks(work, side, samples)) {
      Sample sample = side.finish(side.awake(() -> requests.next(side).run(SampleClock.REAL)));
      if (counts(sample, side)) {
        samples.add(sample);
      }
    }
    double seconds = budget.elapsed() - began;
    requests.endRound(side);

    return figures(samples, seconds);
  }

  private boolean lacks(Assignment work, ComparedServer side, List<Sample> samples) {
    return !work.isMetBy(side.side(), samples.size(), requestsIn(samples)) || lacksValues(samples);
  }

  /** Even a sample whose requests were all lost is an attempt, or the loop would never end. */
  private static int requestsIn(List<Sample> samples) {
    return samples.stream().mapToInt(sample -> Math.max(1, sample.requests())).sum();
  }

  private List<MeasuredStart.InCell> figures(List<Sample> samples, double seconds) {
    List<MeasuredStart.InCell> measured = new ArrayList<>();
    for (Cell cell : cells()) {
      Question question = setup.question(cell);
      List<Distribution> values = samples.stream().map(sample -> valuesOf(sample, cell)).toList();
      // Where answers may end early, a server that cuts them short must not pass as a faster one.
      boolean lengthCounts =
          setup.sameOutputExpected()
              && MetricTraits.of(cell.metric()).source() == MetricTraits.Source.WHOLE_REQUEST;
      StartFigures figures =
          new StartFigures(
              values.stream().map(Distribution::mean).toList(),
              question.asksForMean()
                  ? null
                  : Distribution.pooled(values).percentile(question.percentile()),
              requestsIn(samples),
              lengthCounts
                  ? samples.stream().mapToDouble(Sample::answerTokens).average().orElseThrow()
                  : 0);
      measured.add(new MeasuredStart.InCell(cell, figures, seconds / samples.size()));
    }
    return measured;
  }

  private static Distribution valuesOf(Sample sample, Cell cell) {
    Distribution values = sample.cells().get(cell);
    if (values == null || values.count() == 0) {
      throw new UnusableSample(
          cell,
          Optional.ofNullable(values)
              .flatMap(Distribution::whyEmpty)
              .orElse("not measured (the requests give no such figure, or no sensor offers it)"));
    }
    return values;
  }

  /** A percentile needs enough values from each start, and growth all the declared samples. */
  private boolean lacksValues(List<Sample> samples) {
    for (Cell cell : cells()) {
      if (cell.metric() == Metric.RSS_GROWTH_MIB
          && samples.size() < requests.experiment().samples()) {
        return true;
      }
      long needed = setup.question(cell).valuesNeeded();
      long values = samples.stream().mapToLong(sample -> valuesOf(sample, cell).count()).sum();
      if (values < needed) {
        if (!samples.isEmpty() && budget.endsWithin(0)) {
          throw new UnusableSample(
              cell,
              "the budget ended with %s of the %s values that this percentile needs from each start. Raise budgetSeconds."
                  .formatted(values, needed),
              true);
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
      // A short answer that reached us in one read has no pace.
      boolean blank =
          sample.cells().values().stream()
              .anyMatch(values -> values.count() == 0 && values.whyEmpty().isEmpty());
      return !blank || retakesLeft-- <= 0;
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
