package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A staged search over server flags.
 *
 * @param winner the winning flags, ready to paste; null until the search has ended soundly
 * @param gain the winner's confirmed gain over the start, as a fraction
 * @param voidFromRow the first row that the machine's change made worthless
 */
public record SweepRecord(
    Metric metric,
    List<Row> rows,
    @Nullable String winner,
    @Nullable Double gain,
    @Nullable Double gainLow,
    @Nullable Double gainHigh,
    @Nullable Integer voidFromRow)
    implements ReceiptSection {

  /**
   * One measured set of flags.
   *
   * @param row counted from 1, like {@code stage}; stage 0 is the start, or unknown
   * @param role start, candidate, control or confirmation
   * @param status won, tied, lost, dropped, failed, ineligible, steady, changed, void or measured
   * @param flags all flags in force; {@code label} is only what this row changed
   * @param value the metric's mean, null for a row that failed
   * @param note the cause of a failure, or what else users should know
   */
  public record Row(
      int row,
      int stage,
      String role,
      String label,
      String flags,
      String status,
      @Nullable Double value,
      List<Double> samples,
      @Nullable Double rssMib,
      @Nullable Double vramMib,
      @Nullable String note,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnswerCost answers) {

    public Row(
        int row,
        int stage,
        String role,
        String label,
        String flags,
        String status,
        @Nullable Double value,
        List<Double> samples,
        @Nullable Double rssMib,
        @Nullable Double vramMib,
        @Nullable String note) {
      this(row, stage, role, label, flags, status, value, samples, rssMib, vramMib, note, null);
    }
  }

  /** How far a row's answers are from those of the start. */
  public record AnswerCost(double divergence, boolean beyondRounding) {}
}
