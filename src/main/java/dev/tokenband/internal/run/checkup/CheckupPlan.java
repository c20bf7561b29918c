package dev.tokenband.internal.run.checkup;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The sized experiments of one check-up, without the figures that cannot be measured. */
record CheckupPlan(
    Map<CheckupPart, Experiment> experiments, CheckupSizes sizes, List<String> notCovered) {
  /**
   * These figures scatter far more than the others, so only a larger change can be told from noise.
   */
  private static final Set<Metric> COARSE =
      Set.of(
          Metric.STARTUP_MS,
          Metric.FOLLOW_UP_TTFT_MS,
          Metric.ITL_MS,
          Metric.RSS_GROWTH_MIB,
          Metric.IDLE_CPU);

  private static final double COARSE_FACTOR = 3;
  private static final double TAIL = 95;

  static CheckupPlan of(
      List<CheckupPart> parts, ServerSurvey survey, CheckupSizes sizes, int samples) {
    Map<CheckupPart, Experiment> experiments = new EnumMap<>(CheckupPart.class);
    for (CheckupPart part : parts) {
      Experiment full = part.experiment(sizes, samples);
      List<Metric> metrics =
          part.metrics().stream()
              .filter(
                  metric -> !survey.obstacles().containsKey(new ServerSurvey.Figure(part, metric)))
              .toList();
      if (!metrics.isEmpty()) {
        experiments.put(
            part, new Experiment(full.purpose(), full.scenario(), full.load(), metrics, samples));
      }
    }
    List<String> notCovered = new ArrayList<>();
    survey
        .obstacles()
        .forEach(
            (figure, why) ->
                notCovered.add("Not covered: " + figure.describe() + ", since " + why));
    return new CheckupPlan(experiments, sizes, notCovered);
  }

  Map<Metric, Question> questions(double detect) {
    Map<Metric, Question> questions = new EnumMap<>(Metric.class);
    for (Experiment experiment : experiments.values()) {
      for (Metric metric : experiment.metrics()) {
        double size = COARSE.contains(metric) ? COARSE_FACTOR * detect : detect;
        questions.put(
            metric,
            new Question(
                Question.Goal.NO_SLOWER, size, metric == Metric.ITL_MS ? TAIL : Double.NaN));
      }
    }
    return questions;
  }

  CheckupPart partOf(Cell cell) {
    return experiments.entrySet().stream()
        .filter(entry -> entry.getValue().cells().contains(cell))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  String describe() {
    return "Check-up: %s parts, with long answers of %s tokens, a long prompt of %s and a depth of %s"
        .formatted(experiments.size(), sizes.longAnswer(), sizes.longPrompt(), sizes.depth());
  }
}
