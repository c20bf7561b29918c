package dev.tokenband.internal.run.checkup;

import static java.util.stream.Collectors.toMap;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * The sized experiments of one check-up, without the figures that cannot be measured.
 *
 * @param leftOut why each thing is not covered, by its name
 * @param warnings a line for each of those that users may not expect
 */
record CheckupPlan(
    List<Experiment> experiments,
    CheckupSizes sizes,
    Map<String, String> leftOut,
    List<String> warnings) {
  private static final String NOT_COVERED = "Not covered: ";

  static CheckupPlan of(
      List<CheckupPart> parts,
      Map<CheckupFigure, String> obstacles,
      CheckupSizes sizes,
      ToIntFunction<CheckupPart> samples) {
    List<Experiment> experiments = new ArrayList<>();
    for (CheckupPart part : parts) {
      for (Experiment full : part.experiments(sizes)) {
        List<Metric> metrics =
            full.metrics().stream()
                .filter(metric -> !obstacles.containsKey(new CheckupFigure(part, metric)))
                .toList();
        if (!metrics.isEmpty() && !rulesOut(obstacles, part, sizes)) {
          experiments.add(full.under(full.load(), metrics).times(samples.applyAsInt(part)));
        }
      }
    }
    // Many servers have no VRAM, and few do the rare parts.
    Map<CheckupFigure, String> unusual = new LinkedHashMap<>(obstacles);
    unusual
        .keySet()
        .removeIf(
            figure ->
                figure.metric() == Metric.PEAK_VRAM_MIB
                    ? !rulesOut(obstacles, figure.part(), sizes)
                    : figure.part().rare());
    return new CheckupPlan(
        experiments, sizes, byName(obstacles, sizes), notCovered(byName(unusual, sizes)));
  }

  /** A line for each thing that is left out. */
  List<String> beyond() {
    return notCovered(leftOut);
  }

  private static List<String> notCovered(Map<String, String> reasons) {
    return reasons.entrySet().stream()
        .map(
            each ->
                NOT_COVERED
                    + each.getKey()
                    + ", since "
                    + each.getValue().replaceFirst("^The ", "the "))
        .toList();
  }

  /**
   * For a comparison. Only in the last part may the server under test answer more than the
   * reference.
   */
  CheckupPlan withStallsLast() {
    return new CheckupPlan(
        experiments.stream()
            .sorted(Comparator.comparing(each -> CheckupPart.ROUTE.title.equals(each.part())))
            .toList(),
        sizes,
        leftOut,
        warnings);
  }

  /** The survey tries only a part's first experiment, which stands for the others. */
  private static boolean rulesOut(
      Map<CheckupFigure, String> obstacles, CheckupPart part, CheckupSizes sizes) {
    return part.experiments(sizes).get(0).metrics().stream()
        .allMatch(metric -> obstacles.containsKey(new CheckupFigure(part, metric)));
  }

  /** The obstacles by what they rule out: a whole part, or else one of its figures. */
  static Map<String, String> byName(Map<CheckupFigure, String> obstacles, CheckupSizes sizes) {
    Map<String, String> named = new LinkedHashMap<>();
    obstacles.forEach(
        (figure, why) -> {
          CheckupPart part = figure.part();
          boolean whole = rulesOut(obstacles, part, sizes);
          named.putIfAbsent(part.title + (whole ? "" : " (" + figure.metric().label() + ")"), why);
        });
    return named;
  }

  List<Cell> cells() {
    return experiments.stream().flatMap(experiment -> experiment.cells().stream()).toList();
  }

  /** Without the experiments that give none of those cells. */
  CheckupPlan keeping(Collection<Cell> wanted) {
    return wanted.containsAll(cells())
        ? this
        : new CheckupPlan(
            experiments.stream()
                .filter(each -> !Collections.disjoint(each.cells(), wanted))
                .toList(),
            sizes,
            Map.of(),
            List.of());
  }

  Map<Cell, Question> questions(double detect) {
    Optional<CheckupPart> stallPart = stallPart();
    return cells().stream()
        .collect(
            toMap(
                cell -> cell,
                cell ->
                    CheckupFigure.of(cell)
                        .question(detect, stallPart.equals(Optional.of(CheckupPart.of(cell))))));
  }

  /**
   * The part that gets the requests to show a stall in one of ten. Stalls weigh most in the
   * briefest answers, and those are also the cheapest to repeat.
   */
  Optional<CheckupPart> stallPart() {
    return Stream.of(CheckupPart.ROUTE, CheckupPart.SHORT).filter(this::has).findFirst();
  }

  private boolean has(CheckupPart part) {
    return experiments.stream().anyMatch(each -> part.title.equals(each.part()));
  }

  /**
   * Only what its parts do reach, such as "a depth of 8192, answers of 512 tokens and 16 streams".
   */
  String reach() {
    int depth = experiments.stream().mapToInt(each -> each.scenario().context()).max().orElse(0);
    int answer =
        experiments.stream().mapToInt(each -> each.scenario().longestAnswer()).max().orElse(0);
    int streams = experiments.stream().mapToInt(each -> each.load().streams()).max().orElse(0);
    return "a depth of %s, answers of %s%s tokens and %s"
        .formatted(
            depth, sizes.wholeAnswers() ? "up to " : "", answer, Numbers.count(streams, "stream"));
  }

  /** One line of names, whose reasons are details. */
  void tellWhatIsLeftOut(Progress progress) {
    if (!leftOut.isEmpty()) {
      progress.say("  " + NOT_COVERED + String.join("; ", leftOut.keySet()));
      beyond().forEach(line -> progress.detail("  " + line));
    }
  }

  /** Throws if nothing is left to measure. */
  void announce(Progress progress) {
    if (experiments.isEmpty()) {
      throw new VoidException(
          Verdict.of(Outcome.VOID, CheckupDiagnosis.SUBJECT, "no part can be measured")
              .followedBy(beyond())
              .message());
    }
    progress.status(
        "Check-up: %s, with %s"
            .formatted(
                Numbers.count(Stream.of(CheckupPart.values()).filter(this::has).count(), "part"),
                reach()));
  }
}
