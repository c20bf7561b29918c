package dev.tokenband.internal.core.stats;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * What the rounds so far say about one cell. Every start counts: leaving out the erratic ones would
 * hide a build that is both erratic and slow.
 *
 * <p>The server under test may answer more requests than the reference, to show its stalls. Only
 * samples that both sides took are held against each other, since a server may wear or warm up as
 * it works. The others can only keep it from passing.
 */
public final class CellEvidence {
  private final Cell cell;
  private final Metric metric;
  private final Question question;
  private final Regime regime;
  private final SequentialRule rule;
  private final StallCover stalls;
  private final int startsOfAPass;
  private final List<Double> candidate = new ArrayList<>();
  private final List<Double> candidateInFull = new ArrayList<>();
  private final List<Double> reference = new ArrayList<>();
  private final List<List<Double>> logRatios = new ArrayList<>();
  private boolean slowerInMostPairs;
  private double candidateTokens;
  private double referenceTokens;
  private double squaresWithinStarts;
  private int freedomWithinStarts;
  private Contrast contrast = new Contrast(0, 0, 0, 0);
  private double unmatchedLoss;
  private Finding finding = Finding.UNDECIDED;
  private Forecast forecast;

  /** {@code cells} is how many the test has in all. */
  public CellEvidence(Cell cell, Question question, int cells, Regime regime) {
    this.cell = cell;
    this.question = question;
    this.regime = regime;
    metric = cell.metric();
    rule = new SequentialRule(metric, question, cells, regime);
    stalls = rule.stallCover();
    startsOfAPass = rule.startsOfAPass();
    forecast = new Forecast(startsOfAPass, Finding.LEVEL);
  }

  public void add(StartFigures underTest, StartFigures other) {
    int matched = Math.min(underTest.samples().size(), other.samples().size());
    candidate.add(underTest.figure(metric, matched));
    candidateInFull.add(underTest.figure(metric, underTest.samples().size()));
    reference.add(other.figure(metric, matched));
    addPairs(underTest.samples(), other.samples(), matched);
    candidateTokens += underTest.answerTokens();
    referenceTokens += other.answerTokens();
    stalls.add(
        underTest,
        candidateInFull.get(starts() - 1),
        other,
        other.figure(metric, other.samples().size()));
    contrast = Contrast.of(metric, candidate, reference);
    unmatchedLoss =
        PairedCosts.logRatio(metric, PairedCosts.mean(metric, candidateInFull), candidateFigure());

    Finding decided = rule.decide(contrast, handicap());
    slowerInMostPairs =
        decided == Finding.UNDECIDED && rule.failsByMostPairs(contrast, this::medianPairs);
    if (slowerInMostPairs) {
      decided = Finding.SLOWER;
    }
    finding = decided != Finding.SLOWER && missingRequests() > 0 ? Finding.UNDECIDED : decided;
    if (finding != Finding.UNDECIDED) {
      forecast = Forecast.NONE;
    } else if (starts() == 1) {
      // One round shows no scatter, so its mean foretells nothing.
      forecast = new Forecast(startsOfAPass - 1, Finding.LEVEL);
    } else {
      forecast = rule.forecast(contrast, handicap());
    }
  }

  private void addPairs(List<Double> underTest, List<Double> other, int count) {
    double[] ratios = new double[count];
    Arrays.setAll(ratios, i -> PairedCosts.logRatio(metric, underTest.get(i), other.get(i)));
    logRatios.add(Arrays.stream(ratios).boxed().toList());
    // Where each start has one pair, its difference from the start before must stand in.
    if (count > 1) {
      squaresWithinStarts += Variance.of(ratios).getAsDouble() * (count - 1);
      freedomWithinStarts += count - 1;
    } else if (starts() > 1) {
      squaresWithinStarts += Math.pow(ratios[0] - logRatios.get(starts() - 2).get(0), 2) / 2;
      freedomWithinStarts++;
    }
  }

  private double handicap() {
    return Math.max(0, unmatchedLoss) - Math.log1p(-Math.min(0.999, shortening()));
  }

  /**
   * The share by which its answers are shorter than the reference's, where that would flatter it.
   */
  public double shortening() {
    return referenceTokens == 0 ? 0 : Math.max(0, 1 - candidateTokens / referenceTokens);
  }

  /**
   * Whether the samples that only it took show something that the reference must be asked about
   * too.
   */
  public boolean needsMatchedSamples() {
    return stalls.stalls() > 0 || Math.abs(unmatchedLoss) > Math.abs(rule.limit()) / 4;
  }

  /** The standard deviation of a pair of samples within its round; 0 while that is not known. */
  public double spread() {
    return freedomWithinStarts == 0 ? 0 : Math.sqrt(squaresWithinStarts / freedomWithinStarts);
  }

  /** The samples of a start beyond which that spread no longer delays a pass. */
  public double samplesOfUse(double spread) {
    return Math.pow(rule.standardErrorsOfASurePass() * spread / question.size(), 2) / startsOfAPass;
  }

  public int missingRequests() {
    return stalls.missingRequests();
  }

  public Cell cell() {
    return cell;
  }

  public Question question() {
    return question;
  }

  public Finding finding() {
    return finding;
  }

  public Forecast forecast() {
    return forecast;
  }

  public int starts() {
    return candidate.size();
  }

  /** Whether it has the starts for an interval. */
  public boolean hasEstimate() {
    return starts() >= rule.fewestStarts();
  }

  /** The starts that it would need to pass if there were no noise. */
  public int startsOfAPass() {
    return startsOfAPass;
  }

  /** Whether its estimate so far would fail it, if it were sure. */
  public boolean looksSlower() {
    return starts() > 0
        && rule.forecast(new Contrast(starts(), contrast.mean(), 0, 0), 0).finding()
            == Finding.SLOWER;
  }

  /**
   * The rounds that it still needs for a failure, or else for a pass, even if there is no more
   * noise.
   */
  public int leastMoreStarts(boolean toFail) {
    double mean = toFail ? rule.limit() + 1 : Math.min(contrast.mean(), rule.calmMean());
    return rule.forecast(new Contrast(starts(), mean, 0, 0), 0).moreStarts();
  }

  private double candidateFigure() {
    return PairedCosts.mean(metric, candidate);
  }

  private Estimate estimate() {
    Estimate ofMeans = rule.estimate(contrast, handicap());
    return slowerInMostPairs ? ofMeans.atLeast(rule.estimate(medianPairs(), 0).low()) : ofMeans;
  }

  private Contrast medianPairs() {
    return Contrast.of(logRatios.stream().map(Samples::median).toList());
  }

  public Standing standing() {
    return new Standing(
        cell,
        question,
        finding,
        hasEstimate() ? estimate() : null,
        starts() == 0 ? Double.NaN : candidateFigure(),
        starts() == 0 ? Double.NaN : PairedCosts.mean(metric, reference),
        IntStream.range(0, starts())
            .mapToObj(
                round ->
                    Estimate.slowdown(
                        metric,
                        PairedCosts.logRatio(metric, candidate.get(round), reference.get(round))))
            .toList(),
        List.copyOf(logRatios),
        stalls.requests(),
        regime.restarts() && starts() > 0
            ? Double.valueOf(SequentialRule.shareRuledOut(starts()))
            : null,
        new Comparison.ByStart(List.copyOf(candidate), List.copyOf(reference)),
        forecast);
  }
}
