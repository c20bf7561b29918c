package dev.tokenband.internal.run.checkup;

import static dev.tokenband.internal.run.checkup.CheckupPart.CHAT;
import static dev.tokenband.internal.run.checkup.CheckupPart.PROMPT;
import static dev.tokenband.internal.run.checkup.CheckupPart.SHORT;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.stats.Question;
import java.util.Set;

/** One metric of one part. */
record CheckupFigure(CheckupPart part, Metric metric) {
  /** These scatter far more than the others, so only a larger change can be told from noise. */
  private static final Set<Metric> COARSE =
      Set.of(
          Metric.STARTUP_MS,
          Metric.FOLLOW_UP_TTFT_MS,
          Metric.ITL_MS,
          Metric.RSS_GROWTH_MIB,
          Metric.IDLE_CPU);

  private static final double COARSE_FACTOR = 3;
  private static final double TAIL = 95;

  /** The wait for the first token behind a short prompt: mostly what the part's feature costs. */
  boolean isShortWait() {
    return metric == Metric.TTFT_MS && part != PROMPT;
  }

  /**
   * The parts whose faults show in this figure too. Slow decoding shows in every part that decodes,
   * slow prefill in every wait, and a cache that is lost in one chat is lost in several.
   */
  Set<CheckupPart> plainerParts() {
    return switch (part) {
      case LONG, DEPTH, LATE -> Set.of(SHORT);
      case PARALLEL, STRUCTURED -> isShortWait() ? Set.of(SHORT, PROMPT) : Set.of(SHORT);
      case SWITCHING -> isShortWait() ? Set.of(SHORT, PROMPT, CHAT) : Set.of(CHAT);
      case STARTUP, SHORT, PROMPT, CHAT, MEMORY, IDLE -> Set.of();
    };
  }

  Question question(double detect) {
    return new Question(
        Question.Goal.NO_SLOWER,
        COARSE.contains(metric) || isShortWait() ? COARSE_FACTOR * detect : detect,
        metric == Metric.ITL_MS ? TAIL : Double.NaN,
        Question.Cover.STEADY);
  }
}
