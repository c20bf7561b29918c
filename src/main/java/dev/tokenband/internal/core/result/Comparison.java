package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A paired comparison with a reference server.
 *
 * @param against the reference in words, such as "release 8646"
 * @param mode the coarsest way in which the two sides took turns: one of the constants here
 * @param firstDifferentToken where greedy output first differed, from 1; only in receipts up to
 *     0.2.0
 * @param differences what differed between the two set-ups, likeliest cause first
 * @param loads how often this run started a server, or tried to
 * @param resumedStarts the starts, of both sides together, that earlier runs had measured
 */
public record Comparison(
    String against,
    @Nullable Setup reference,
    String mode,
    double detect,
    int starts,
    int pairs,
    double seconds,
    List<Change> changes,
    @Nullable Integer firstDifferentToken,
    List<String> differences,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer loads,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer resumedStarts)
    implements ReceiptSection {

  public Comparison(
      String against,
      @Nullable Setup reference,
      String mode,
      double detect,
      int starts,
      int pairs,
      double seconds,
      List<Change> changes,
      @Nullable Integer firstDifferentToken,
      List<String> differences) {
    this(
        against,
        reference,
        mode,
        detect,
        starts,
        pairs,
        seconds,
        changes,
        firstDifferentToken,
        differences,
        null,
        null);
  }

  /** Both sides ran their requests at once, and were switched every few milliseconds. */
  public static final String SLICED = "time-sliced";

  /** Both sides were up, and their requests took turns. */
  public static final String INTERLEAVED = "interleaved";

  /** Only one side was up at a time. */
  public static final String ALTERNATING = "alternating starts";

  /**
   * The change in one cell, as a fraction: positive is slower, negative is faster.
   *
   * @param perStart the estimate of each pair of starts
   * @param candidate its figure in the metric's unit, like {@code reference}
   * @param percentile null where means were compared
   * @param requiredGain null where the test only had to be no slower
   * @param atMost the one-sided bound that a pass rests on
   * @param part as in its cell. Receipts of 0.2.0 have it only here.
   * @param limit the slowdown that a pass rules out
   * @param requests those that the server under test answered
   * @param slowStarts the share of slow starts that would have shown
   */
  public record Change(
      Cell cell,
      Outcome outcome,
      double slowdown,
      double low,
      double high,
      List<Double> perStart,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double candidate,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double reference,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double percentile,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double requiredGain,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double atMost,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String part,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double limit,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer requests,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double slowStarts,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ByStart byStart) {

    public Change {
      cell = part == null ? cell : cell.in(part);
    }

    public Change(
        Cell cell,
        Outcome outcome,
        double slowdown,
        double low,
        double high,
        List<Double> perStart) {
      this(
          cell, outcome, slowdown, low, high, perStart, null, null, null, null, null, null, null,
          null, null, null);
    }

    /** As its verdict names it. */
    public String subject() {
      return percentile == null ? cell.describe() : cell.describe(percentile);
    }
  }

  /** Each side's figure on each of its starts, in the metric's unit. */
  public record ByStart(List<Double> candidate, List<Double> reference) {}
}
