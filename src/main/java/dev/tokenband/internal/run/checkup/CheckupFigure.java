package dev.tokenband.internal.run.checkup;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.Question;

/** One metric of one part. */
record CheckupFigure(CheckupPart part, Metric metric) {
  static CheckupFigure of(Cell cell) {
    return new CheckupFigure(CheckupPart.of(cell), cell.metric());
  }

  Question question(double detect, boolean coversStalls) {
    // The other part with this metric takes only each answer's longest gap.
    boolean tail = metric == Metric.ITL_MS && part == CheckupPart.PARALLEL;
    return new Question(
        Question.Goal.NO_SLOWER,
        detect,
        tail ? 95 : Double.NaN,
        coversStalls ? Question.Cover.STALLS : Question.Cover.STEADY,
        MetricTraits.of(metric).unnoticed());
  }
}
