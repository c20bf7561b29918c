package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.measure.metric.MetricRecorders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where answers may end early, a server that cuts them short must not pass as a faster one. */
final class AnswerLengths {
  private static final double SHORTEST_SHARE = 0.5;

  private final Map<Cell, Totals> totals = new LinkedHashMap<>();

  private record Totals(double candidate, double reference, int samples) {
    Totals plus(Totals other) {
      return new Totals(
          candidate + other.candidate, reference + other.reference, samples + other.samples);
    }
  }

  void add(Cell cell, List<SamplePair> pairs) {
    if (MetricRecorders.sourceOf(cell.metric()) == MetricRecorders.Source.WHOLE_REQUEST) {
      for (SamplePair pair : pairs) {
        Totals one =
            new Totals(pair.candidate().answerTokens(), pair.reference().answerTokens(), 1);
        totals.merge(cell, one, Totals::plus);
      }
    }
  }

  /** Throws if that cell's figure rests on far less work than the reference's. */
  void requireLikeWork(Cell cell) {
    Totals sum = totals.get(cell);
    if (sum != null && sum.candidate < SHORTEST_SHARE * sum.reference) {
      throw new UnusableSample(
          cell,
          "its answers have %s tokens on average, and the reference's %s, so the two did not do the same work. Look for a stop string or a changed template, or judge TTFT_MS and TPOT_MS."
              .formatted(
                  Math.round(sum.candidate / sum.samples),
                  Math.round(sum.reference / sum.samples)));
    }
  }
}
