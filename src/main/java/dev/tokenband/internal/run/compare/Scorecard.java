package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.Bursts;
import dev.tokenband.internal.core.stats.PairedEvidence;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The verified pairs of bursts, cell by cell, and the evidence that they make. */
final class Scorecard {
  private final PairedEvidence evidence;
  private final Map<Cell, Costs> costs = new HashMap<>();
  private int pairs;

  Scorecard(Question question, List<Drill> drills) {
    evidence =
        new PairedEvidence(
            question, drills.stream().flatMap(drill -> drill.cells().stream()).toList());
  }

  List<Cell> open() {
    return evidence.open();
  }

  /** One pair of starts' bursts, for those of the drill's cells that were open when it began. */
  void add(List<Cell> cells, List<Pair> bursts) {
    pairs += bursts.size();
    for (Cell cell : cells) {
      Costs all = costs.computeIfAbsent(cell, key -> new Costs());
      List<Double> logRatios = Pair.logRatios(cell, bursts);
      all.logRatios.add(logRatios);
      bursts.forEach(pair -> all.candidate.add(pair.candidateCost(cell.metric())));
      bursts.forEach(pair -> all.reference.add(pair.referenceCost(cell.metric())));
      if (evidence.add(cell, Bursts.estimate(logRatios), Bursts.standardError(logRatios))) {
        all.pairsCounted += bursts.size();
      }
    }
  }

  int pairs() {
    return pairs;
  }

  List<ComparisonResult.Measured> measured() {
    List<ComparisonResult.Measured> measured = new ArrayList<>();
    for (PairedEvidence.Standing standing : evidence.standings()) {
      Costs all = requireNonNull(costs.get(standing.cell()));
      Metric metric = standing.cell().metric();
      measured.add(
          new ComparisonResult.Measured(
              standing,
              typical(metric, all.candidate),
              typical(metric, all.reference),
              all.pairsCounted,
              all.logRatios));
    }
    return measured;
  }

  private static double typical(Metric metric, List<Double> costs) {
    return metric.higherIsBetter() ? 1000 / Samples.median(costs) : Samples.median(costs);
  }

  private static final class Costs {
    int pairsCounted;
    final List<Double> candidate = new ArrayList<>();
    final List<Double> reference = new ArrayList<>();
    final List<List<Double>> logRatios = new ArrayList<>();
  }
}
