package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.NoiseFloor;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.core.stats.PairedEvidence;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.metric.Distribution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/** The pairs of samples, cell by cell, and the evidence that they make. */
final class Scorecard {
  private final ComparisonSetup setup;
  private final PairedEvidence evidence;
  private final Map<Cell, Starts> starts = new HashMap<>();
  private int pairs;

  /** For each pair of starts: both sides' figures, and the log ratio of each pair of samples. */
  private record Starts(
      List<Double> candidate, List<Double> reference, List<List<Double>> logRatios) {}

  Scorecard(ComparisonSetup setup) {
    this.setup = setup;
    Map<Cell, Question> questions = new LinkedHashMap<>();
    for (Experiment experiment : setup.experiments()) {
      for (Cell cell : experiment.cells()) {
        questions.put(cell, setup.question(cell.metric()));
        starts.put(cell, new Starts(new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
      }
    }
    evidence = new PairedEvidence(questions);
  }

  PairedEvidence evidence() {
    return evidence;
  }

  /** Adds one pair of starts to those cells. */
  void add(List<Cell> cells, List<SamplePair> samples) {
    pairs += samples.size();
    for (Cell cell : cells) {
      Starts all = requireNonNull(starts.get(cell));
      all.candidate.add(figure(cell, samples, SamplePair::candidate));
      all.reference.add(figure(cell, samples, SamplePair::reference));
      all.logRatios.add(samples.stream().map(pair -> logRatio(cell, List.of(pair))).toList());
      evidence.add(cell, logRatio(cell, samples));
    }
  }

  private double logRatio(Cell cell, List<SamplePair> samples) {
    return PairedCosts.logRatio(
        cell.metric(),
        figure(cell, samples, SamplePair::candidate),
        figure(cell, samples, SamplePair::reference));
  }

  private double figure(Cell cell, List<SamplePair> samples, Function<SamplePair, Sample> side) {
    List<Distribution> values =
        samples.stream().map(side).map(sample -> valuesOf(sample, cell)).toList();
    Question question = setup.question(cell.metric());
    return question.asksForMean()
        ? PairedCosts.mean(cell.metric(), values.stream().map(Distribution::mean).toList())
        : NoiseFloor.raise(
            cell.metric(), Distribution.pooled(values).percentile(question.percentile()));
  }

  static Distribution valuesOf(Sample sample, Cell cell) {
    Distribution values = sample.figures().get(cell.metric());
    if (values == null || values.count() == 0) {
      throw new UnusableSample(
          cell,
          Optional.ofNullable(values)
              .flatMap(Distribution::whyEmpty)
              .orElse("not measured (the requests give no such figure, or no sensor offers it)"));
    }
    return values;
  }

  /**
   * How far the pairs of one start lie apart, in the noisiest of those cells. 0 if not yet known.
   */
  double spread(List<Cell> cells) {
    double widest = 0;
    for (Cell cell : cells) {
      widest =
          Math.max(
              widest,
              requireNonNull(starts.get(cell)).logRatios.stream()
                  .filter(ratios -> ratios.size() > 1)
                  .mapToDouble(
                      ratios ->
                          StandardDeviation.of(ratios.stream().mapToDouble(x -> x).toArray())
                              .getAsDouble())
                  .average()
                  .orElse(0));
    }
    return widest;
  }

  int pairs() {
    return pairs;
  }

  /** Both figures are geometric means over the starts, so that their ratio is the estimate. */
  List<ComparedCell> cells() {
    List<ComparedCell> cells = new ArrayList<>();
    for (PairedEvidence.Standing standing : evidence.standings()) {
      Starts all = requireNonNull(starts.get(standing.cell()));
      cells.add(
          new ComparedCell(
              standing, geometricMean(all.candidate), geometricMean(all.reference), all.logRatios));
    }
    return cells;
  }

  private static double geometricMean(List<Double> figures) {
    return Math.exp(figures.stream().mapToDouble(Math::log).average().orElseThrow());
  }
}
