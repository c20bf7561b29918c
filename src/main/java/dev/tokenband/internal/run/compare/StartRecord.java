package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.Regime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The measured starts of one comparison. A round is the n-th start of each side. The rule reads
 * nothing else, so a comparison that goes on from a stored record is the same test as one that
 * never stopped.
 */
public final class StartRecord {
  private final Map<Side, List<MeasuredStart>> starts = new EnumMap<>(Side.class);
  private final Set<Side> unconfirmed = EnumSet.noneOf(Side.class);
  private final @Nullable StartJournal<MeasuredStart> journal;
  private int earlier;
  private @Nullable AnswerRecord answers;

  /** With starts that were measured before; they are kept in memory alone. */
  public StartRecord(List<MeasuredStart> measured) {
    this(measured, null);
  }

  StartRecord(StartJournal<MeasuredStart> journal) {
    this(journal.read(), journal);
  }

  private StartRecord(List<MeasuredStart> measured, @Nullable StartJournal<MeasuredStart> journal) {
    this.journal = journal;
    for (Side side : Side.values()) {
      starts.put(side, new ArrayList<>());
    }
    for (MeasuredStart start : measured) {
      keep(start);
      unconfirmed.add(start.side());
    }
    earlier = measured.size();
  }

  /**
   * That side's starts as the reference of a later comparison. None where loads are cheap, or
   * starts were paired.
   */
  public List<MeasuredStart> worthReusing(Side side) {
    return of(side).stream()
            .allMatch(start -> !start.together() && Regime.isDear(2 * start.loadSeconds()))
        ? of(side).stream().map(MeasuredStart::asReference).toList()
        : List.of();
  }

  List<MeasuredStart> of(Side side) {
    return requireNonNull(starts.get(side));
  }

  int rounds() {
    return Math.min(of(Side.CANDIDATE).size(), of(Side.REFERENCE).size());
  }

  Stream<MeasuredStart> all() {
    return starts.values().stream().flatMap(List::stream);
  }

  boolean isEmpty() {
    return all().findAny().isEmpty();
  }

  /** How many of its starts were measured before this run. */
  public int earlier() {
    return earlier;
  }

  /** One start, or both of a round that were up together. */
  void add(List<MeasuredStart> measured) {
    measured.forEach(this::keep);
    if (journal != null) {
      journal.append(measured);
    }
  }

  private void keep(MeasuredStart start) {
    of(start.side()).add(start);
    answers = start.answers() == null ? answers : start.answers();
  }

  /** The latest that is known of the two sides' answers. */
  Optional<AnswerRecord> answers() {
    return Optional.ofNullable(answers);
  }

  /**
   * How a side's first start in this run differs from its earlier ones. A command can come to run
   * another build unseen, and only the server's own log shows that.
   */
  List<String> changesIn(Side side, Setup now) {
    return unconfirmed.remove(side)
        ? SetupDifferences.between(
            new SetupDifferences.Side(of(side).get(0).setup(), null, null),
            new SetupDifferences.Side(now, null, null))
        : List.of();
  }

  /** Forgets every start, also on disk. */
  void clear() {
    starts.values().forEach(List::clear);
    unconfirmed.clear();
    earlier = 0;
    answers = null;
    if (journal != null) {
      journal.delete();
    }
  }
}
