package dev.tokenband.internal.core.stats;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.result.Cell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the pairs of starts so far say about each cell of one test. Every start counts: leaving out
 * the erratic ones would hide a build that is both erratic and slow.
 */
public final class PairedEvidence {
  /** Each start has a bias of its own, and fewer pairs of starts cannot show how large it is. */
  public static final int FEWEST_STARTS = 4;

  private final Map<Cell, Track> tracks = new LinkedHashMap<>();

  public PairedEvidence(Map<Cell, Question> questions) {
    questions.forEach(
        (cell, question) -> tracks.put(cell, new Track(cell, question, questions.size())));
  }

  /**
   * Where one cell stands.
   *
   * @param estimate null before {@link #FEWEST_STARTS}
   * @param perStart the slowdown of each pair of starts
   * @param moreStarts about how many more would decide an undecided cell
   * @param cutShort whether it passed on too few starts to rule out occasional slow ones
   */
  public record Standing(
      Cell cell,
      Question question,
      Finding finding,
      @Nullable Estimate estimate,
      List<Double> perStart,
      int moreStarts,
      boolean cutShort) {}

  /** The cells to measure in the next pair of starts. None once any cell is slower. */
  public List<Cell> open() {
    return with(Finding.SLOWER).isEmpty() ? with(Finding.UNDECIDED) : List.of();
  }

  List<Cell> with(Finding finding) {
    return tracks.values().stream()
        .filter(track -> track.finding == finding)
        .map(track -> track.cell)
        .toList();
  }

  /** Adds one pair of starts: the logarithm of the candidate's cost over the reference's. */
  public void add(Cell cell, double logRatio) {
    Track track = requireNonNull(tracks.get(cell));
    track.logRatios.add(logRatio);
    track.mean = track.mean.plus(logRatio);
    track.finding = track.rule.decide(track.mean);
  }

  /** Passes the cells that lack only the starts that would rule out occasional slow ones. */
  public void settleForStartsSeen() {
    for (Track track : tracks.values()) {
      if (track.finding == Finding.UNDECIDED) {
        track.finding = track.rule.decideOnStartsSeen(track.mean);
        track.cutShort = track.finding != Finding.UNDECIDED;
      }
    }
  }

  public List<Standing> standings() {
    return tracks.values().stream().map(Track::standing).toList();
  }

  private static final class Track {
    final Cell cell;
    final Question question;
    final SequentialRule rule;
    final List<Double> logRatios = new ArrayList<>();
    RunningMean mean = RunningMean.EMPTY;
    Finding finding = Finding.UNDECIDED;
    boolean cutShort;

    Track(Cell cell, Question question, int cells) {
      this.cell = cell;
      this.question = question;
      rule = new SequentialRule(cell.metric(), question, cells);
    }

    Standing standing() {
      return new Standing(
          cell,
          question,
          finding,
          mean.count() < FEWEST_STARTS ? null : rule.estimate(mean),
          logRatios.stream().map(value -> Estimate.slowdown(cell.metric(), value)).toList(),
          finding == Finding.UNDECIDED ? rule.startsNeeded(mean) - mean.count() : 0,
          cutShort);
    }
  }
}
