package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.support.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * A paired comparison, from the challenger's side.
 *
 * @param gain how much faster it is, as a fraction, with its interval {@code low} to {@code high}
 * @param failure why there are no figures. With the status WON, it was the incumbent that failed
 * @param reusedStarts whether the incumbent's side was measured earlier, so that drift may have
 *     counted
 */
public record CandidateComparison(
    RowStatus status,
    double gain,
    double low,
    double high,
    @Nullable String failure,
    double seconds,
    boolean reusedStarts) {

  public CandidateComparison(
      RowStatus status,
      double gain,
      double low,
      double high,
      @Nullable String failure,
      double seconds) {
    this(status, gain, low, high, failure, seconds, false);
  }

  CandidateComparison onReusedStarts() {
    return new CandidateComparison(status, gain, low, high, failure, seconds, true);
  }

  public static CandidateComparison failed(String cause, double seconds) {
    return new CandidateComparison(RowStatus.FAILED, 0, 0, 0, cause, seconds);
  }

  static CandidateComparison ineligible(String cause, double seconds) {
    return new CandidateComparison(RowStatus.INELIGIBLE, 0, 0, 0, cause, seconds);
  }

  static CandidateComparison incumbentFailed(String cause, double seconds) {
    return new CandidateComparison(RowStatus.WON, 0, 0, 0, cause, seconds);
  }

  boolean blamesTheIncumbent() {
    return status == RowStatus.WON && failure != null;
  }

  /** Such as "+6.1% (+3.0% to +9.4%)". */
  String describe() {
    if (status == RowStatus.DROPPED) {
      return signed(gain) + " in the first paired starts";
    }
    return signed(gain) + " (" + signed(low) + " to " + signed(high) + ")";
  }

  static String signed(double fraction) {
    return (fraction < 0 ? "" : "+") + Numbers.percent(fraction, 1);
  }
}
