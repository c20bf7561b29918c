package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import java.util.List;

/** The same request, answered by each side. */
record Pair(Burst candidate, Burst reference) {
  double candidateCost(Metric metric) {
    return candidate.cost(metric, byServer(metric));
  }

  double referenceCost(Metric metric) {
    return reference.cost(metric, byServer(metric));
  }

  /** Both sides are read from the same kind of clock. */
  private boolean byServer(Metric metric) {
    return candidate.timedByServer(metric) && reference.timedByServer(metric);
  }

  static List<Double> logRatios(Cell cell, List<Pair> pairs) {
    List<Double> logRatios =
        pairs.stream()
            .map(
                pair ->
                    Math.log(pair.candidateCost(cell.metric()) / pair.referenceCost(cell.metric())))
            .toList();
    if (!logRatios.stream().allMatch(Double::isFinite)) {
      throw new Unverified(
          cell, "a burst arrived all at once, so it could not be timed. Raise @Workload tokens.");
    }
    return logRatios;
  }
}
