package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.CellEvidence;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.Experiment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How much to measure in the next round. It goes by whole rounds alone, so no sample decides its
 * own weight.
 */
final class RoundPlan {
  // How far one start's own speed is from the next one's, as recorded on a pinned server.
  private static final double START_SPREAD = 0.012;
  // The spread of a few pairs is itself uncertain, so it counts only up to here.
  private static final double MOST_PAIR_SPREAD = 0.1;
  private static final int MOST_SAMPLES = 64;

  private final ComparisonSetup setup;
  private final StartRecord record;
  private final boolean together;
  private final List<CellEvidence> open;

  RoundPlan(ComparisonSetup setup, StartRecord record, List<CellEvidence> open, boolean together) {
    this.setup = setup;
    this.record = record;
    this.open = open;
    this.together = together;
  }

  /**
   * For the experiments with an open cell, and all before one that depends on them.
   *
   * @param setUpSeconds what a round costs before its first sample
   */
  List<Assignment> assignments(double setUpSeconds) {
    Deque<Integer> due = new ArrayDeque<>();
    boolean needed = false;
    for (int i = setup.experiments().size() - 1; i >= 0; i--) {
      boolean undecided = !openIn(i).isEmpty();
      if (undecided || needed) {
        due.addFirst(i);
      }
      needed |= undecided && setup.experiments().get(i).scenario().dependsOnEarlierWork();
    }
    // Work that only one side does would wear it for whatever follows, so it may only come last.
    return due.stream()
        .map(i -> assignment(i, setUpSeconds / due.size(), i.equals(due.getLast())))
        .toList();
  }

  private List<CellEvidence> openIn(int experiment) {
    List<Cell> cells = setup.experiments().get(experiment).cells();
    return open.stream().filter(cell -> cells.contains(cell.cell())).toList();
  }

  private Assignment assignment(int index, double setUpSeconds, boolean last) {
    Experiment experiment = setup.experiments().get(index);
    List<CellEvidence> cells = openIn(index);
    // A part of a check-up names its samples only for the round in which the noise is still
    // unknown.
    boolean noiseDecides = together || (experiment.part() != null && record.rounds() > 0);
    int samples = noiseDecides || setup.onlyGuards(experiment) ? 1 : experiment.samples();
    int requests = 0;
    for (CellEvidence cell : cells) {
      samples = Math.max(samples, samplesAgainstNoise(cell, setUpSeconds));
      requests = Math.max(requests, requestsAgainstStalls(cell));
    }
    if (requests > 0 && !together) {
      // Alone, a stall shows only beside another sample of the same start.
      samples = Math.max(samples, 2);
    }
    boolean matched =
        together
            || !last
            || cells.stream().anyMatch(CellEvidence::needsMatchedSamples)
            || experiment.cells().stream().anyMatch(this::dependsOnTheCount);
    return new Assignment(index, samples, requests, matched ? requests : 0);
  }

  private boolean dependsOnTheCount(Cell cell) {
    return !setup.question(cell).asksForMean() || MetricTraits.of(cell.metric()).fromSensor();
  }

  /**
   * Spreads the requests that a pass lacks over the rounds until it could come. A failure needs
   * none.
   */
  private int requestsAgainstStalls(CellEvidence cell) {
    boolean mayFail =
        cell.starts() == 1 ? cell.looksSlower() : cell.forecast().finding() == Finding.SLOWER;
    // Alone, the first start's requests also show how noisy the machine is.
    if (mayFail || (together && cell.starts() == 0)) {
      return 0;
    }
    int untilAPass =
        cell.startsOfAPass() - (cell.starts() < cell.startsOfAPass() ? cell.starts() : 0);
    int rounds = Math.max(1, Math.min(cell.forecast().moreStarts(), untilAPass));
    return (cell.missingRequests() + rounds - 1) / rounds;
  }

  /**
   * The number that narrows the interval fastest, after Kalibera and Jones: the dearer a start and
   * the noisier a pair, the more pairs a start should serve.
   */
  private int samplesAgainstNoise(CellEvidence cell, double setUpSeconds) {
    double pairSeconds = pairSeconds(cell.cell());
    if (pairSeconds == 0) {
      return 1;
    }
    double spread = Math.min(MOST_PAIR_SPREAD, cell.spread());
    double best = Math.sqrt(setUpSeconds / pairSeconds) * spread / START_SPREAD;
    best = Math.min(best, cell.samplesOfUse(spread));
    if (setup.budgetSeconds() > 0) {
      best =
          Math.min(
              best,
              setup.budgetSeconds()
                  / (pairSeconds * cell.startsOfAPass() * setup.experiments().size()));
    }
    return (int) Math.min(MOST_SAMPLES, Math.rint(best));
  }

  /** In the latest round; 0 before the first. */
  private double pairSeconds(Cell cell) {
    return Stream.of(Side.values()).mapToDouble(side -> sampleSeconds(side, cell)).sum();
  }

  private double sampleSeconds(Side side, Cell cell) {
    return latest(side, cell).map(MeasuredStart.InCell::sampleSeconds).orElse(0.0);
  }

  private Optional<MeasuredStart.InCell> latest(Side side, Cell cell) {
    return record.rounds() == 0
        ? Optional.empty()
        : record.of(side).get(record.rounds() - 1).in(cell);
  }

  /** The time that the server under test will need for the requests that a pass still lacks. */
  double secondsOfMissingRequests() {
    return open.stream()
        .flatMapToDouble(
            cell ->
                latest(Side.CANDIDATE, cell.cell()).stream()
                    .mapToDouble(
                        last ->
                            cell.missingRequests()
                                * last.sampleSeconds()
                                * last.figures().samples().size()
                                / Math.max(1, last.figures().requests())))
        .max()
        .orElse(0);
  }
}
