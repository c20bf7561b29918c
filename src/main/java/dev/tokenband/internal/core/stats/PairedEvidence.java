package dev.tokenband.internal.core.stats;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the pairs of starts so far say about each cell of one test. */
public final class PairedEvidence {
  /** Each start has a bias of its own, and fewer pairs of starts cannot show how large it is. */
  public static final int FEWEST_STARTS = 4;

  private static final double LEAST_ERROR_SET_ASIDE = 0.05;
  private static final double LENIENCE = 1.2;

  private final SequentialRule rule;
  private final double largestError;
  private final Map<Cell, Track> tracks = new LinkedHashMap<>();

  public PairedEvidence(Question question, List<Cell> cells) {
    rule = new SequentialRule(question, cells.size());
    largestError = Math.max(LEAST_ERROR_SET_ASIDE, question.detect());
    cells.forEach(cell -> tracks.put(cell, new Track()));
  }

  /**
   * Where one cell stands.
   *
   * @param estimate null before {@link #FEWEST_STARTS}
   * @param perStart the slowdown of each pair of starts that counts
   * @param moreStarts about how many more would decide an undecided cell
   */
  public record Standing(
      Cell cell,
      Finding finding,
      @Nullable Estimate estimate,
      List<Double> perStart,
      int moreStarts) {}

  /** The cells to measure in the next pair of starts. None once any cell is slower. */
  public List<Cell> open() {
    List<Cell> open = new ArrayList<>();
    for (Map.Entry<Cell, Track> entry : tracks.entrySet()) {
      if (entry.getValue().finding == Finding.SLOWER) {
        return List.of();
      }
      if (entry.getValue().finding == Finding.UNDECIDED) {
        open.add(entry.getKey());
      }
    }
    return open;
  }

  /**
   * Adds one pair of starts, as {@link Bursts} sums it up, and returns whether it counts.
   *
   * <p>One wild start would widen the interval for hundreds of others, so a start whose pairs
   * disagree wildly is set aside. That looks at their scatter only, never at the estimate, so it
   * favours no outcome. The limit rises while more are set aside than count.
   */
  public boolean add(Cell cell, double logRatio, double standardError) {
    Track track = requireNonNull(tracks.get(cell));
    if (standardError > largestError
        && standardError
            > largestError * Math.pow(LENIENCE, track.setAside - track.tally.count())) {
      track.setAside++;
      return false;
    }
    track.logRatios.add(logRatio);
    track.tally = track.tally.plus(logRatio);
    track.finding = rule.decide(cell.metric(), track.tally);
    return true;
  }

  Finding finding(Cell cell) {
    return requireNonNull(tracks.get(cell)).finding;
  }

  public List<Standing> standings() {
    return tracks.entrySet().stream().map(e -> standing(e.getKey(), e.getValue())).toList();
  }

  private Standing standing(Cell cell, Track track) {
    Metric metric = cell.metric();
    int starts = track.tally.count();
    int needed =
        track.finding == Finding.UNDECIDED ? rule.startsNeeded(metric, track.tally) : starts;
    double takenForEach = 1 + (double) track.setAside / Math.max(FEWEST_STARTS, starts);
    return new Standing(
        cell,
        track.finding,
        starts < FEWEST_STARTS ? null : rule.estimate(metric, track.tally),
        track.logRatios.stream().map(value -> Estimate.slowdown(metric, value)).toList(),
        (int) Math.ceil((needed - starts) * takenForEach));
  }

  private static final class Track {
    final List<Double> logRatios = new ArrayList<>();
    int setAside;
    RunningMean tally = RunningMean.EMPTY;
    Finding finding = Finding.UNDECIDED;
  }
}
