package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Two servers, and the work to compare them on. Each supplier starts a fresh server at every call,
 * and the comparison stops it.
 *
 * @param against the reference in words, such as "release 8646"
 * @param experiments each a fixed amount of work
 * @param questions one for each cell of the experiments
 * @param budgetSeconds 0 to scale it to the workload
 * @param leastStarts of each side; 0 for as few as the rule needs
 * @param attached the sides that are never restarted
 * @param sameAddress whether both listen on one port, so that they cannot be up together
 * @param sameOutputExpected whether both get the same greedy requests, so that their answers should
 *     agree
 * @param folder takes the telemetry, where a metric needs sensors
 */
public record ComparisonSetup(
    Supplier<ServerHandle> candidate,
    Supplier<ServerHandle> reference,
    String against,
    List<Experiment> experiments,
    Map<Cell, Question> questions,
    int budgetSeconds,
    int leastStarts,
    Set<Side> attached,
    boolean sameAddress,
    boolean sameOutputExpected,
    Path folder) {

  /** Asks each metric's question of all its cells. */
  public static Map<Cell, Question> perCell(
      List<Experiment> experiments, Map<Metric, Question> questions) {
    // A question without a cell would never be undecided, and so would pass unmeasured.
    for (Metric metric : questions.keySet()) {
      if (experiments.stream().noneMatch(experiment -> experiment.metrics().contains(metric))) {
        throw new IllegalArgumentException("No experiment measures " + metric);
      }
    }
    return experiments.stream()
        .flatMap(experiment -> experiment.cells().stream())
        .distinct()
        .collect(toMap(cell -> cell, cell -> requireNonNull(questions.get(cell.metric()))));
  }

  Question question(Cell cell) {
    return requireNonNull(questions.get(cell));
  }

  boolean onlyGuards(Experiment experiment) {
    return experiment.cells().stream()
        .allMatch(cell -> question(cell).cover() == Question.Cover.GUARD);
  }

  Optional<String> whyNeverTogether() {
    if (sameAddress) {
      return Optional.of("both servers listen at the same address");
    }
    return questions.keySet().stream()
        .filter(cell -> cell.metric() == Metric.PEAK_VRAM_MIB)
        .findAny()
        .map(cell -> "VRAM is read for the whole GPU");
  }

  /** The smallest change that any question cares about. */
  double finestChange() {
    return questions.values().stream().mapToDouble(Question::size).min().orElseThrow();
  }
}
