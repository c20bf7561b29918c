package dev.tokenband.internal.run.checkup;

import static java.util.stream.Collectors.toMap;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The sized experiments of one check-up, without the figures that cannot be measured. */
record CheckupPlan(
    Map<CheckupPart, Experiment> experiments, CheckupSizes sizes, List<String> notCovered) {
  static CheckupPlan of(
      List<CheckupPart> parts, ServerSurvey survey, CheckupSizes sizes, int samples) {
    Map<CheckupPart, Experiment> experiments = new EnumMap<>(CheckupPart.class);
    for (CheckupPart part : parts) {
      Experiment full = part.experiment(sizes, samples);
      List<Metric> metrics =
          part.metrics().stream()
              .filter(metric -> !survey.obstacles().containsKey(new CheckupFigure(part, metric)))
              .toList();
      if (!metrics.isEmpty()) {
        experiments.put(
            part, new Experiment(full.purpose(), full.scenario(), full.load(), metrics, samples));
      }
    }
    List<String> notCovered = new ArrayList<>();
    ServerSurvey.byName(survey.obstacles())
        .forEach((name, why) -> notCovered.add("Not covered: " + name + ", since " + why));
    return new CheckupPlan(experiments, sizes, notCovered);
  }

  Map<Cell, Question> questions(double detect) {
    return experiments.values().stream()
        .flatMap(experiment -> experiment.cells().stream())
        .collect(toMap(cell -> cell, cell -> figureOf(cell).question(detect)));
  }

  CheckupFigure figureOf(Cell cell) {
    return new CheckupFigure(partOf(cell), cell.metric());
  }

  CheckupPart partOf(Cell cell) {
    return experiments.entrySet().stream()
        .filter(entry -> entry.getValue().cells().contains(cell))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  String describe() {
    return "Check-up: %s, with long answers of %s tokens, a long prompt of %s and a depth of %s"
        .formatted(
            Numbers.count(experiments.size(), "part"),
            sizes.longAnswer(),
            sizes.longPrompt(),
            sizes.depth());
  }
}
