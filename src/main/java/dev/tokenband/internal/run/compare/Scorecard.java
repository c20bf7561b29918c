package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.NoiseFloor;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.core.stats.PairedEvidence;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.metric.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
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
  private final AnswerLengths lengths = new AnswerLengths();
  private int pairs;

  /** For each pair of starts: both sides' figures, and the log ratio of each pair of samples. */
  private record Starts(
      List<Double> candidate, List<Double> reference, List<List<Double>> logRatios) {}

  Scorecard(ComparisonSetup setup) {
    this.setup = setup;
    Map<Cell, Question> questions = new LinkedHashMap<>();
    for (Experiment experiment : setup.experiments()) {
      for (Cell cell : experiment.cells()) {
        questions.put(cell, setup.question(cell));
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
      lengths.add(cell, samples);
    }
  }

  /** Throws if sides that should answer alike did not. A slowdown stands whatever its answers. */
  void requireLikeWork() {
    if (setup.sameOutputExpected()
        && evidence.standings().stream().noneMatch(each -> each.finding() == Finding.SLOWER)) {
      evidence.standings().forEach(each -> lengths.requireLikeWork(each.cell()));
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
    Question question = setup.question(cell);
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
   * How far the pairs of one cell lie apart.
   *
   * @param spread their standard deviation, or 0 if that is not yet known
   * @param change the change that the cell must catch
   */
  record Scatter(double spread, double change) {}

  /** Of the open cell that is hardest to decide. */
  Scatter noisiest(List<Cell> cells) {
    return cells.stream()
        .filter(evidence.open()::contains)
        .map(this::scatter)
        .max(Comparator.comparingDouble(scatter -> scatter.spread / scatter.change))
        .orElse(new Scatter(0, 1));
  }

  private Scatter scatter(Cell cell) {
    double[] ratios =
        requireNonNull(starts.get(cell)).logRatios.stream()
            .flatMap(List::stream)
            .mapToDouble(x -> x)
            .toArray();
    return new Scatter(
        ratios.length < 2 ? 0 : StandardDeviation.of(ratios).getAsDouble(),
        setup.question(cell).size());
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
