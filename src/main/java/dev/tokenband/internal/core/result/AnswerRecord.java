package dev.tokenband.internal.core.result;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a server's answers are from a reference's.
 *
 * @param against the reference in words
 * @param floor how far the reference's answers are from its own, with the arithmetic in another
 *     order
 * @param figures empty where the basis is {@code NONE}
 * @param worst the answer that differs most, where it differs
 * @param remark what else explains the figures, or why there are none
 * @param settled whether more answers would be of no use
 */
public record AnswerRecord(
    String against,
    Basis basis,
    Allowance allowance,
    double floor,
    List<Figure> figures,
    @Nullable Worst worst,
    @Nullable String remark,
    boolean settled)
    implements ReceiptSection {

  /** What the servers offered to compare. */
  public enum Basis {
    BOTH_SIDES,
    ONE_SIDE,
    TEXT,
    VALUES,
    NONE
  }

  /** Where the limit comes from. */
  public enum Allowance {
    ROUNDING,
    ALL_BUT_BROKEN,
    DECLARED,
    /** The models differ, so the figures are only reported. */
    ANYTHING
  }

  /** A kind of question. A fault may show in only one. */
  public enum Place {
    SHORT("on short prompts"),
    CACHED("behind a cached prompt"),
    DEPTH("at depth"),
    BATCH("in batches"),
    ENDING("where answers should end"),
    OWN("on your requests");

    private final String words;

    Place(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }
  }

  /**
   * The mean divergence in one place, with its 95% interval.
   *
   * @param limit null where nothing is judged
   * @param open whether more answers could change the finding
   * @param sameTokens the share of positions at which both chose the same; null for embeddings
   */
  public record Figure(
      Place place,
      double divergence,
      double low,
      double high,
      @Nullable Double limit,
      boolean beyondRounding,
      boolean exceeded,
      boolean open,
      int answers,
      @Nullable Double sameTokens) {}

  /** The texts are null for embeddings, and for a user's own requests, which reach no file. */
  public record Worst(String question, @Nullable String reference, @Nullable String candidate) {}

  public boolean failed() {
    return figures.stream().anyMatch(Figure::exceeded);
  }

  /**
   * The figure that stands for all: the plainest that fails, or else the largest. Endings rest on
   * too few tokens, unless they fail.
   */
  public Optional<Figure> headline() {
    return figures.stream()
        .filter(figure -> failed() ? figure.exceeded : figure.place != Place.ENDING)
        .max(
            Comparator.comparing((Figure figure) -> figure.exceeded && figure.place == Place.SHORT)
                .thenComparingDouble(Figure::divergence));
  }

  public boolean beyondRounding() {
    return figures.stream().anyMatch(Figure::beyondRounding);
  }
}
