package dev.tokenband.internal.run.answers;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.AnswerRecord.Place;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares the answers of two servers that need never be up together. While the evidence is open,
 * each further start of a server answers one more set of questions.
 */
public final class AnswerGuard {
  private final Examination examination;
  private final AnswerStandard standard;
  private @Nullable AnswerSheet reference;
  private @Nullable AnswerSheet candidate;
  private @Nullable AnswerRecord found;
  private int mostSets = Examination.MOST_SETS;

  public AnswerGuard(Examination examination, AnswerStandard standard) {
    this.examination = examination;
    this.standard = standard;
  }

  /**
   * The answers of one start, to hold other servers against. With {@code thorough}, enough for
   * close calls.
   */
  public static AnswerSheet record(Examination examination, ServerHandle server, boolean thorough) {
    AnswerSheet sheet = AnswerSheet.blank(server.server());
    while (sheet.sets() < (thorough ? Examination.MOST_SETS : 1)) {
      sheet = examination.extend(sheet, server.publicClient(), EnumSet.allOf(Place.class));
    }
    return sheet;
  }

  /** Holds one start against recorded answers. */
  public AnswerRecord holdAgainst(AnswerSheet recorded, ServerHandle server) {
    reset();
    reference = recorded;
    mostSets = Math.max(1, recorded.sets());
    examination.repeat(recorded);
    do {
      candidate = extended(candidate, server);
      judge();
    } while (!isSettled());
    return requireNonNull(found);
  }

  /** Has a start of the server under test answer, unless it is ahead of the reference. */
  public void askCandidate(ServerHandle server) {
    if (!isSettled() && sets(candidate) <= sets(reference)) {
      candidate = extended(candidate, server);
      judge();
    }
  }

  public void askReference(ServerHandle server) {
    if (!isSettled() && sets(reference) <= sets(candidate)) {
      reference = extended(reference, server);
      judge();
    }
  }

  /** Empty until both have answered. */
  public Optional<AnswerRecord> found() {
    return Optional.ofNullable(found);
  }

  /** For servers that have changed. */
  public void reset() {
    reference = null;
    candidate = null;
    found = null;
  }

  private boolean isSettled() {
    return found != null && found.settled();
  }

  private static int sets(@Nullable AnswerSheet sheet) {
    return sheet == null ? 0 : sheet.sets();
  }

  private AnswerSheet extended(@Nullable AnswerSheet sheet, ServerHandle server) {
    Set<Place> places = EnumSet.allOf(Place.class);
    if (found != null) {
      // These three also give the floor.
      places = EnumSet.of(Place.SHORT, Place.CACHED, Place.BATCH);
      found.figures().stream()
          .filter(AnswerRecord.Figure::open)
          .map(AnswerRecord.Figure::place)
          .forEach(places::add);
    }
    return examination.extend(
        sheet == null ? AnswerSheet.blank(server.server()) : sheet, server.publicClient(), places);
  }

  private void judge() {
    if (reference != null && candidate != null && candidate.sets() <= reference.sets()) {
      found =
          new AnswerEvidence(reference, candidate).judge(standard, candidate.sets() >= mostSets);
    }
  }
}
